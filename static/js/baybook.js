// Small improvements for every page. Each form works without them.
"use strict";

// A fast server draws the next step between the two halves of a double tap, so its buttons wait this long.
const SETTLE_MILLISECONDS = 600;

function holdButtons(root) {
  const buttons = root.querySelectorAll("button");
  buttons.forEach((button) => (button.disabled = true));
  setTimeout(() => buttons.forEach((button) => (button.disabled = false)), SETTLE_MILLISECONDS);
}

function showTrouble(message) {
  const banner = document.getElementById("trouble");
  banner.textContent = message;
  banner.hidden = !message;
}

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id === "run") holdButtons(event.target);
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!event.detail.isError) showTrouble("");
});

for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(name, (event) => {
    const cause = event.detail.xhr.status ? "The server refused or failed; reload if it happens again." : "Check the connection.";
    const wasSaving = event.detail.requestConfig.verb === "post";
    showTrouble(wasSaving ? `Not saved. ${cause} It is safe to tap again.` : `This page could not update. ${cause}`);
  });
}

document.addEventListener("submit", (event) => {
  const busy = event.target.dataset.busy;
  if (busy && event.submitter) event.submitter.textContent = busy;
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

const zones = document.querySelector("[data-guess-time-zone] select[name$=time_zone]");
if (zones && zones.value === "UTC") {
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zones.options].some((option) => option.value === here)) zones.value = here;
}
