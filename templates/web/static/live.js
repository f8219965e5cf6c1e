// Keeps the instructor's page up to date.

import { pause } from "./server.js";

const EVERY = 5000;

const alike = new Intl.Collator("en", { sensitivity: "base", usage: "search" }).compare;

// Whatever the letter case and accents, so that `celik` finds Çelik.
function includes(text, wanted) {
  const whole = text.normalize().replaceAll("ı", "i");
  const part = wanted.normalize().replaceAll("ı", "i");
  for (let at = 0; at + part.length <= whole.length; at++) {
    if (alike(whole.slice(at, at + part.length), part) === 0) return true;
  }
  return false;
}

export async function keepLive(filter, localise) {
  const applyFilter = () => {
    for (const row of document.querySelectorAll("[data-row]")) row.hidden = !includes(row.textContent, filter.value.trim());
  };
  filter.addEventListener("input", applyFilter);
  const shown = new Map();

  // Resolves to why the page is out of date, if it is.
  async function refresh() {
    const response = await fetch(location.pathname);
    if (response.status === 401) return "You were signed out, or your link was replaced. Open the current link to see new figures.";
    if (!response.ok) return "The server failed to make this page, so these figures may be out of date.";
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    localise(fresh);
    for (const region of document.querySelectorAll("[data-live]")) {
      const name = region.dataset.live;
      const next = fresh.querySelector(`[data-live=${name}]`);
      if (shown.get(name) === next.innerHTML) continue;
      shown.set(name, next.innerHTML);
      const focused = region.contains(document.activeElement) && document.activeElement.href;
      region.replaceChildren(...next.childNodes);
      [...region.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
    }
    applyFilter();
    return "";
  }

  // A large class takes longer to list, and is then asked for less often.
  for (let took = 0; ; ) {
    await pause(Math.max(EVERY, 50 * Math.min(took, 1000)));
    if (document.hidden) continue;
    const started = performance.now();
    const trouble = await refresh().catch(() => "The server does not answer, so these figures may be out of date.");
    Object.assign(document.querySelector("[data-stale]"), { textContent: trouble, hidden: !trouble });
    took = performance.now() - started;
  }
}
