// Shows the time that the server says is left. The server alone decides when it is up.

import { ask, pause } from "./server.js";

const CHECK_EVERY = 30000;
const WARNINGS = [300, 60]; // seconds left

function written(seconds) {
  if (seconds >= 2 * 86400) return `${Math.floor(seconds / 86400)} days`;
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function startClock(clock, answers) {
  const warning = document.querySelector("[data-clock-warning]");
  let ends, previous, stranded;
  const set = (left) => (ends = left === null || left === undefined ? Infinity : Date.now() + 1000 * left);
  const left = () => Math.max(Math.ceil((ends - Date.now()) / 1000), 0);

  async function check() {
    const reply = await ask(clock.dataset.clock);
    if (!reply.ok) return;
    if (reply.phase === "working") {
      // The instructor has added time, so what was left on the screen can be saved after all.
      if (stranded && (await answers.flush()) && !answers.unsaved) location.reload();
      stranded = false;
      return set(reply.left);
    }
    if (!answers?.unsaved) return location.replace(clock.dataset.home);
    // What never reached the server stays on the screen, as the only copy.
    set(0);
    if (stranded === answers.edit) return;
    stranded = answers.edit;
    answers.warn("The quiz is over. Your last changes here did not reach the server: keep this page open and tell your instructor.");
  }

  function tick() {
    const seconds = left();
    clock.hidden = seconds === Infinity;
    if (clock.hidden) return;
    clock.querySelector("b").textContent = written(seconds);
    clock.classList.toggle("urgent", seconds <= WARNINGS[0]);
    const passed = WARNINGS.findLast((mark) => previous > mark && seconds <= mark);
    if (passed) warning.textContent = passed === 60 ? "One minute is left." : `${passed / 60} minutes are left.`;
    if (seconds === 0 && previous !== 0) answers?.flush();
    previous = seconds;
  }

  async function keepChecking() {
    for (let checked = Date.now(); ; await pause(1500)) {
      if (left() > 0 && Math.abs(Date.now() - checked) < CHECK_EVERY) continue;
      await check();
      checked = Date.now();
    }
  }

  set(clock.dataset.left);
  addEventListener("time-left", ({ detail }) => set(detail));
  tick();
  setInterval(tick, 250);
  keepChecking();
}
