// Keeps the instructor's page up to date.

import { pause } from "./server.js";

const EVERY = 5000;

export async function keepLive() {
  const filter = document.querySelector("[data-filter]");
  const applyFilter = () => {
    const wanted = filter.value.trim().toLocaleLowerCase();
    for (const row of document.querySelectorAll("[data-row]")) {
      row.hidden = !row.textContent.toLocaleLowerCase().includes(wanted);
    }
  };
  filter.addEventListener("input", applyFilter);
  const shown = new Map();

  async function refresh() {
    const response = await fetch(location.href);
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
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
  }

  // A large class takes longer to list, and is then asked for less often.
  for (let took = 0; ; ) {
    await pause(Math.max(EVERY, 50 * Math.min(took, 1000)));
    if (document.hidden) continue;
    const started = performance.now();
    document.querySelector("[data-stale]").hidden = await refresh().then(() => true, () => false);
    took = performance.now() - started;
  }
}
