// The run screen: no answer is lost to the network, and none is given by accident.
"use strict";

(() => {
  // A quick server draws the next step between the halves of a double tap; a slow one invites an impatient second tap.
  const SETTLE = 600, SETTLE_AFTER_SLOW_REPLY = 1500, SLOW_REPLY = 700, RETRY = 2500;
  const run = () => document.getElementById("run");
  const { url, user, userName } = run().dataset;
  const UNSAVED = `unsaved ${user} ${url}`;
  let sentAt = 0, place = run().dataset.place, retry, release;

  function enableButtons(enabled) {
    run().querySelectorAll("button:not([name=check])").forEach((button) => (button.disabled = !enabled));
  }

  function holdButtons() {
    enableButtons(false);
    clearTimeout(release);
    release = setTimeout(() => enableButtons(true), Date.now() - sentAt > SLOW_REPLY ? SETTLE_AFTER_SLOW_REPLY : SETTLE);
  }

  // Kept from before it is sent until the server has replied. It carries its key, so sending it again is safe.
  function remember({ path, parameters, triggeringEvent }) {
    const { csrfmiddlewaretoken, photo, ...values } = Object.fromEntries(parameters.entries());
    if ("check" in values || photo?.size || !triggeringEvent) return;
    const label = triggeringEvent.submitter?.textContent.trim().split("\n")[0] ?? "";
    localStorage.setItem(UNSAVED, JSON.stringify({ path, values, label, url, user, userName }));
  }

  function showUnsaved({ label }) {
    showTrouble(`Not saved yet: “${label}”. It is kept on this tablet, and Baybook keeps trying.`);
    clearTimeout(release);
    enableButtons(false);
  }

  function resend() {
    const unsaved = JSON.parse(localStorage.getItem(UNSAVED));
    clearTimeout(retry);
    if (!unsaved) return;
    showUnsaved(unsaved);
    // The token may have changed since, as it does at sign-in.
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
    const values = { ...unsaved.values, csrfmiddlewaretoken: token };
    htmx.ajax("post", unsaved.path, { source: run(), target: run(), swap: "outerHTML", values }).catch(() => {});
  }

  document.addEventListener("htmx:confirm", (event) => {
    const note = document.getElementById("note"), { elt, triggeringEvent } = event.detail;
    const leavesNote = note && triggeringEvent && run().contains(elt) && elt !== note.form && (note.value.trim() || note.form.photo.value);
    if (!leavesNote || triggeringEvent.submitter?.name === "check") return;
    if (window.confirm("Your note on this step is not saved. Go on without it?")) return;
    event.preventDefault();
    note.closest("details").open = true;
    note.focus();
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!run().contains(detail.elt)) return;
    sentAt = Date.now();
    remember(detail);
  });

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.target !== run() || detail.xhr.status >= 500) return;
    localStorage.removeItem(UNSAVED);
    if (detail.isError) enableButtons(true);
    else if (detail.xhr.status === 200 && detail.requestConfig.parameters.kind === "note") sessionStorage.removeItem(typedKey("note"));
  });

  for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(name, () => {
      const unsaved = JSON.parse(localStorage.getItem(UNSAVED));
      if (!unsaved) return;
      showUnsaved(unsaved);
      retry = setTimeout(resend, RETRY);
    });
  }

  // What is typed stays with its visit to the step, through Back, a reload or a look at another page.
  const typedKey = (id) => `typed ${url} ${run().dataset.visit} ${id}`;
  document.addEventListener("input", ({ target }) => {
    if ("keep" in target.dataset) sessionStorage.setItem(typedKey(target.id), target.value);
    // The verdict on the old reading must not stand beside a new one.
    if (target.id === "reading" && target.form.querySelector(".judgement")) {
      target.form.querySelectorAll(".judgement, .verdict").forEach((node) => node.remove());
      target.form.querySelectorAll("button").forEach((button) => button.classList.toggle("primary", button.name === "check"));
    }
  });

  function tick() {
    for (const timer of document.querySelectorAll("[data-seconds-left]")) {
      // From the clock, not by counting: a sleeping tablet runs no timers.
      timer.endsAt ??= Date.now() + timer.dataset.secondsLeft * 1000;
      const left = Math.max(0, Math.round((timer.endsAt - Date.now()) / 1000));
      const clock = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
      timer.textContent = left ? `${clock.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":")} left` : "Time is up";
      timer.classList.toggle("up", !left);
    }
  }

  function dress() {
    for (const field of run().querySelectorAll("[data-keep]")) field.value = sessionStorage.getItem(typedKey(field.id)) ?? field.value;
    tick();
  }

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "run") return;
    holdButtons();
    dress();
  });

  // A new step is read from its top. On the same step, whatever must be dealt with next comes into view.
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id !== "run") return;
    const pending = target.querySelector("[role=alert], .judgement, .torque-passes .present") ?? target.querySelector(".answers");
    if (target.dataset.place !== place) target.scrollIntoView();
    else pending?.closest("form, li, .banner").scrollIntoView({ block: "nearest" });
    place = target.dataset.place;
  });
  window.addEventListener("online", resend);
  setInterval(tick, 500);
  dress();
  document.addEventListener("DOMContentLoaded", resend);
})();
