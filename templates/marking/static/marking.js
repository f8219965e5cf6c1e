// Marking by keyboard. The server writes every piece of the page; this only swaps them in.

import { loadWork, turnPictures } from "./marking-files.js";
import { ask } from "./server.js";

const RENEW = 30000;
const number = (text) => (/^\s*(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN);

class Desk {
  pile = "";
  earlier = [];
  named = false;
  isChanged = false;

  constructor(root) {
    this.root = root;
    this.alert = document.querySelector("[data-alert]");
    // A copied tab inherits the storage, so the name is kept there only across a reload.
    this.tab = sessionStorage.getItem("marking-tab") ?? Math.random().toString(36).slice(2);
    sessionStorage.removeItem("marking-tab");
    addEventListener("pagehide", () => {
      sessionStorage.setItem("marking-tab", this.tab);
      ask(root.dataset.hold, { tab: this.tab }, { keepalive: true });
    });
    addEventListener("beforeunload", (event) => this.isChanged && event.preventDefault());
    setInterval(() => this.pile && ask(root.dataset.hold, { tab: this.tab, pile: this.pile }), RENEW);
    document.addEventListener("keydown", (event) => this.onKey(event));
    root.addEventListener("click", (event) => this.onClick(event));
    root.addEventListener("input", (event) => this.onInput(event.target));
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      event.target.matches("[data-rubric]") ? this.saveRubric(event.target) : this.save();
    });
    this.move({ to: location.hash.slice(1) });
  }

  get form() { return this.root.querySelector("[data-most]"); }
  get items() { return [...this.root.querySelectorAll("[name=item]")]; }
  get ticked() { return this.items.filter((box) => box.checked); }
  get most() { return Number(this.form.dataset.most); }
  get isBusy() { return this.root.getAttribute("aria-busy") === "true"; }

  worthOf(boxes) { return boxes.reduce((sum, box) => sum + Number(box.dataset.worth), 0); }
  setScore(points) { this.form.score.value = Number(Math.min(points, this.most).toPrecision(6)); }
  warn(message) { Object.assign(this.alert, { textContent: message, hidden: !message }); }

  async move(request, { back = false } = {}) {
    if (this.isBusy) return {};
    this.root.setAttribute("aria-busy", "true");
    const reply = await ask(this.root.dataset.move, { tab: this.tab, named: this.named, pile: this.pile, ...request });
    this.root.removeAttribute("aria-busy");
    if (reply.ok) this.show(reply, back);
    else if (!request.rubric) this.warn(reply.status ? reply.message : `${reply.message} Your mark is still here: try again.`);
    if (reply.reason === "conflict") this.version = reply.version;
    return reply;
  }

  show({ pile, version, html }, back) {
    if (back) this.earlier.pop();
    else if (this.pile && this.pile !== pile) this.earlier.push(this.pile);
    Object.assign(this, { pile, version, isChanged: false, isWarned: false });
    history.replaceState(null, "", pile ? `#${pile}` : location.pathname);
    this.root.innerHTML = html;
    this.root.dataset.pile = pile;
    document.querySelector("[data-said]").textContent = this.root.querySelector("h1").textContent;
    this.warn("");
    loadWork(this.root);
    this.root.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  // The same answer anew, with what the marker had chosen but not saved.
  async refresh(request) {
    const { isChanged, version } = this;
    const draft = isChanged && this.decision();
    const reply = await this.move({ to: this.pile, ...request });
    if (!reply.ok || !draft || !this.form) return reply;
    for (const box of this.items) box.checked = draft.items.includes(box.value);
    this.form.comment.value = draft.comment;
    if (Number.isNaN(draft.score)) this.form.score.value = "";
    else this.setScore(draft.score ?? this.worthOf(this.ticked));
    Object.assign(this, { isChanged, version });
    return reply;
  }

  decision() {
    const score = number(this.form.score.value);
    const isSum = this.ticked.length && Math.abs(score - Math.min(this.worthOf(this.ticked), this.most)) < 1e-4;
    const items = this.ticked.map((box) => box.value);
    return { version: this.version, items, score: isSum ? null : score, comment: this.form.comment.value };
  }

  save() {
    const decision = this.decision();
    if (Number.isNaN(decision.score)) this.warn("Choose rubric items, full marks or zero, or type a score.");
    else this.move({ decision });
  }

  async saveRubric(form) {
    const changed = [...form.querySelectorAll("[data-item]")].filter((box) => box.value !== box.defaultValue);
    const rubric = changed.map((box) => ({ item: box.dataset.item, points: number(box.value) }));
    if (form.added.value.trim()) rubric.push({ item: form.added.value, points: number(form.worth.value) });
    const isValid = rubric.every(({ points }) => points <= this.most + 1e-6);
    const reply = isValid ? await this.refresh({ rubric }) : { message: `Give each item from 0 to ${this.most} points.` };
    if (reply.message) Object.assign(form.querySelector("[role=alert]"), { textContent: reply.message, hidden: false });
  }

  leave(request, options) {
    if (this.isChanged && !this.isWarned && this.alert.hidden) {
      this.isWarned = true;
      this.warn("This mark is not saved. Enter saves it, and the same key again drops it.");
    } else {
      this.move(request, options);
    }
  }

  onInput(field) {
    if (!this.form?.contains(field)) return;
    this.isChanged = true;
    if (field.name === "item") this.setScore(this.worthOf(this.ticked));
  }

  onClick({ target }) {
    const button = target.closest("[data-key], [data-comment], [data-close]");
    if (!button) return;
    if ("close" in button.dataset) button.closest("dialog").close();
    else if (button.dataset.comment) this.addComment(button.dataset.comment);
    else this.actions()[button.dataset.key]();
    if (document.activeElement === button) this.root.focus({ preventScroll: true });
  }

  addComment(comment) {
    const { value } = this.form.comment;
    this.form.comment.value = (value.includes(comment) ? value.replace(comment, "") : `${value} ${comment}`).trim();
    this.isChanged = true;
  }

  give(points, boxes) {
    for (const box of this.items) box.checked = boxes.includes(box);
    this.setScore(points);
    this.isChanged = true;
  }

  actions() {
    const back = () => this.earlier.length && this.leave({ to: this.earlier.at(-1) }, { back: true });
    const moves = { ArrowLeft: back, ArrowRight: () => this.leave({}) };
    if (!this.form) return { ...moves, Enter: () => this.root.querySelector("[data-onward]")?.click() };
    const areAllDue = Math.abs(this.worthOf(this.items) - this.most) < 1e-4;
    return {
      ...moves,
      Enter: () => this.save(),
      f: () => this.give(this.most, areAllDue ? this.items : this.ticked),
      x: () => this.give(0, []),
      s: () => this.form.score.select(),
      c: () => this.form.comment.focus(),
      e: () => this.root.querySelector("dialog").showModal(),
      n: () => { this.named = !this.named; this.refresh({}); },
      o: () => this.root.querySelector("[data-files]").toggleAttribute("open"),
      r: () => turnPictures(this.root),
    };
  }

  onKey(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog[open]")) return;
    if (event.repeat && key === "Enter") return event.preventDefault();
    if (target.matches("input:not([type=checkbox])")) {
      if (key === "Escape") this.root.focus({ preventScroll: true });
      return;
    }
    // A key that is pressed before the next answer shows must not mark that answer unseen.
    if (this.isBusy || (key === "Enter" && target.matches("a, button, summary"))) return;
    const digit = Number(event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? NaN);
    const action = this.form && !Number.isNaN(digit) ? this.digitAction(digit, event) : this.actions()[key.length > 1 ? key : key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  digitAction(digit, { shiftKey }) {
    if (shiftKey) return () => this.root.querySelectorAll("[data-comment]")[digit - 1]?.click();
    if (this.items.length) return digit ? () => this.items[digit - 1]?.click() : this.actions().x;
    return () => { // with no rubric, digits are the score
      this.form.score.focus();
      this.form.score.value = digit;
      this.isChanged = true;
    };
  }
}

const desk = document.querySelector("[data-desk]");
if (desk) new Desk(desk);
else loadWork(document);
