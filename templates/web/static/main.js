// Starts whatever the page has.

import { startClock } from "./clock.js";
import { fitStatements } from "./layout.js";
import { keepLive } from "./live.js";
import { ServedForm } from "./served.js";
import { ask, pause } from "./server.js";

const each = (selector, action) => document.querySelectorAll(selector).forEach(action);
const answerForm = document.querySelector("form.answers");
const answers = answerForm && new ServedForm(answerForm);

const localTime = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short",
});
const localise = (root) => {
  for (const time of root.querySelectorAll("time")) time.textContent = localTime.format(new Date(time.dateTime));
};
localise(document);
each("[data-clock]", (clock) => startClock(clock, answers));
each("[data-filter]", (filter) => keepLive(filter, localise));
each("input.secret", (input) => input.addEventListener("focus", () => input.select()));

fitStatements();
each(".rail li [aria-current]", (link) => {
  const rail = link.closest("ol");
  rail.scrollLeft = link.offsetLeft - rail.clientWidth / 2;
});

// After an action that loads the page anew, its outcome takes the focus.
const wanted = sessionStorage.getItem("focus");
sessionStorage.removeItem("focus");
const outcome = wanted && (document.getElementById(wanted) ?? document.getElementById("outcome"));
outcome?.focus?.({ preventScroll: true });
outcome?.scrollIntoView?.({ block: outcome.matches(".hint") ? "center" : "start" });

// Leaving by a link or a button saves the draft first.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  } else if (answers?.unsaved) {
    event.preventDefault();
    if (await answers.mayLeave()) location.assign(link.href);
  }
});

each("form[method=post]:not(.answers, [data-join])", (form) => {
  let sent = -Infinity;
  form.addEventListener("submit", async (event) => {
    if (answers?.unsaved) {
      event.preventDefault();
      if ((await answers.mayLeave()) && !answers.unsaved) form.requestSubmit(event.submitter);
    } else if (performance.now() - sent < 3000) {
      event.preventDefault(); // a double click
    } else {
      sent = performance.now();
      if (event.submitter?.dataset.then) sessionStorage.setItem("focus", event.submitter.dataset.then);
    }
  });
});

// The quiz opens, marks arrive, solutions show, or the instructor gives more time.
each("[data-watch]", async ({ dataset }) => {
  let leftAt = -Infinity; // a reload would cancel the page that a button or link has asked for
  addEventListener("beforeunload", () => (leftAt = performance.now()));
  for (let wait = 300; ; wait = Math.min(1.5 * wait, 5000)) {
    await pause(wait);
    const reply = document.hidden ? {} : await ask(dataset.watch);
    const isLeaving = performance.now() - leftAt < 20000;
    if (reply.ok && reply.showing !== dataset.showing && !answers?.unsaved && !isLeaving) break;
  }
  if (answers?.edit) return; // do not take the page from under someone who is typing
  sessionStorage.setItem("focus", "outcome");
  location.reload();
});

each("[data-join]", (form) => {
  async function join(link) {
    const token = link.split("#").pop().match(/[0-9a-f]{32}/i)?.[0] ?? "";
    const reply = await ask(form.action, { token });
    if (reply.ok) return location.replace(reply.next);
    Object.assign(form.querySelector("[data-alert]"), { textContent: reply.message, hidden: false });
  }
  function joinByAddress() {
    const link = location.hash;
    if (!link || link === "#main") return;
    history.replaceState(null, "", location.pathname);
    join(link);
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    join(form.querySelector("input").value);
  });
  addEventListener("hashchange", joinByAddress);
  joinByAddress();
});
