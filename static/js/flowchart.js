// Draws the boxes and arrows that the server put in each .chart, laid out by dagre.
"use strict";

(() => {
  const LETTER = 8.6, LINE = 19, PADDING = 11, SMALLEST_READABLE = 0.65;

  function draw(parent, name, attributes, text) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    if (text) node.textContent = text;
    return parent.appendChild(node);
  }

  function wrapped(text, letters, mostLines) {
    const lines = [];
    for (const word of text.split(/\s+/).filter(Boolean)) {
      const last = lines.length - 1;
      if (last >= 0 && lines[last].length + word.length < letters) lines[last] += ` ${word}`;
      else lines.push(word.slice(0, letters + 6));
    }
    return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
  }

  function sized(lines, padding) {
    const longest = Math.max(0, ...lines.map((line) => line.length));
    return { lines, width: longest * LETTER + 2 * padding, height: lines.length * LINE + 2 * padding };
  }

  function write(parent, item) {
    item.lines.forEach((line, index) => {
      const y = item.y + (index - (item.lines.length - 1) / 2) * LINE + 5;
      const isTally = item.fixes && index === item.lines.length - 1;
      draw(parent, "text", { x: item.x, y, class: index < item.nameLines ? "name" : isTally ? "tally" : "" }, line);
    });
  }

  function layOut(chart, fixesByStep) {
    const graph = new dagre.graphlib.Graph({ multigraph: true });
    graph.setGraph({ align: "UL", nodesep: 22, ranksep: 34, edgesep: 16, marginx: 14, marginy: 14 });
    for (const box of chart.boxes) {
      const name = wrapped(box.label, 26, 4);
      const lines = [...name, ...box.text.split("\n").flatMap((part) => wrapped(part, 26, 4))];
      const fixes = fixesByStep.get(box.id);
      if (fixes) lines.push(`✓ Led to ${fixes} ${fixes === 1 ? "fix" : "fixes"} here`);
      graph.setNode(`box ${box.id}`, { box, fixes, nameLines: name.length, ...sized(lines, PADDING) });
    }
    chart.arrows.forEach((arrow, index) => {
      const label = arrow.loops ? `${arrow.label} ↺` : arrow.label;
      // A loop is laid out in the direction of the flow, so that it never pulls a step out of order.
      const [from, to] = arrow.loops ? [arrow.target, arrow.origin] : [arrow.origin, arrow.target];
      // An answer is never cut short: its last words may be the variant that it holds for.
      const edge = { arrow, labelpos: "c", ...sized(wrapped(label, 18, Infinity), label ? 2 : 0) };
      graph.setEdge(`box ${from}`, `box ${to}`, edge, index);
    });
    dagre.layout(graph);
    return graph;
  }

  function curve(points) {
    const at = (point) => `${point.x},${point.y}`;
    const bends = points.slice(1, -1).map((point, index, inner) => {
      const next = points[index + 2];
      const end = index === inner.length - 1 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
      return `Q${at(point)} ${at(end)}`;
    });
    return `M${at(points[0])} ${bends.join(" ") || `L${at(points.at(-1))}`}`;
  }

  function render(holder) {
    const data = holder.querySelector("script");
    const fixes = document.getElementById("fixes-by-step");
    if (!data) return;
    const graph = layOut(JSON.parse(data.textContent), new Map(Object.entries(JSON.parse(fixes?.textContent ?? "{}"))));
    const { width, height } = graph.graph();
    holder.replaceChildren();
    const svg = draw(holder, "svg", { viewBox: `0 0 ${width} ${height}` });
    const marker = { id: "arrowhead", viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 11, markerHeight: 11 };
    draw(draw(svg, "marker", { ...marker, markerUnits: "userSpaceOnUse", orient: "auto" }), "path", { d: "M0 0L10 5L0 10z" });
    const edges = graph.edges().map((key) => graph.edge(key));
    for (const { arrow, points } of edges) {
      const classes = `arrow${arrow.loops ? " loop" : ""}${arrow.taken ? " taken" : ""}`;
      draw(svg, "path", { class: classes, d: curve(arrow.loops ? [...points].reverse() : points), "marker-end": "url(#arrowhead)" });
    }
    for (const edge of edges) write(draw(svg, "g", { class: "answer" }), edge);
    for (const node of graph.nodes().map((key) => graph.node(key))) {
      const { box } = node;
      const href = `${holder.dataset.stepUrl}#step-${box.step}`;
      const classes = `box is-${box.shape}${box.taken ? " taken" : ""}${node.fixes ? " has-fixes" : ""}`;
      const group = draw(svg, "a", { class: classes, href, "data-step": box.step });
      draw(group, "title", {}, `${box.label} ${box.text}`.trim());
      const corner = box.label ? 8 : 18;
      draw(group, "rect", { x: node.x - node.width / 2, y: node.y - node.height / 2, width: node.width, height: node.height, rx: corner });
      write(group, node);
    }
    offerSizes(holder, svg, width, graph.node(graph.nodes()[0]).x);
    svg.querySelector(".is-present")?.scrollIntoView({ block: "center", inline: "center" });
  }

  // A wide chart opens at a size that can be read, and scrolls. One tap fits the whole of it instead.
  function offerSizes(holder, svg, width, startX) {
    const fitted = Math.min(1, (holder.clientWidth || width) / width);
    const show = (scale) => {
      svg.setAttribute("width", width * scale);
      holder.scrollLeft = startX * scale - holder.clientWidth / 2;
    };
    let isFitted = fitted >= SMALLEST_READABLE;
    show(isFitted ? fitted : SMALLEST_READABLE);
    if (fitted === 1) return;
    const button = Object.assign(document.createElement("button"), { type: "button", className: "chart-size no-print" });
    const relabel = () => (button.textContent = isFitted ? "Enlarge" : "Fit it all in");
    button.addEventListener("click", () => {
      isFitted = !isFitted;
      show(isFitted ? fitted : 1);
      relabel();
    });
    relabel();
    holder.before(button);
  }

  const renderAll = () => document.querySelectorAll(".chart").forEach(render);
  document.addEventListener("htmx:afterSwap", renderAll);
  renderAll();
})();
