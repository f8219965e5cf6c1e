// One problem's answers: saved as they are typed, shown as they were read, and handed in once.

import { Part } from "./part.js";
import { ask, mayPassLater, pause } from "./server.js";

const QUIET = 350; // milliseconds after a keystroke before saving
const LONGEST_UNSAVED = 2000;
const RETRY = 2000;
const MOST_TRIES = 4;
const MOST_KEPT_ALIVE = 20000; // characters; browsers refuse a larger request that outlives its page

export class AnswerForm {
  constructor(form) {
    this.form = form;
    this.revision = Number(form.dataset.revision);
    this.tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.edit = this.savedEdit = 0;
    const find = (name) => form.querySelector(`[data-${name}]`);
    [this.alert, this.conflict, this.saved] = ["alert", "conflict", "saved"].map(find);
    this.dialog = form.querySelector("dialog");
    this.parts = [...form.querySelectorAll("[data-part]")].map((root) => new Part(root, this));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.review();
    });
    form.addEventListener("keydown", (event) => this.onEnter(event));
    find("load").addEventListener("click", () => this.abandon());
    find("keep").addEventListener("click", () => this.overwrite());
    find("cancel")?.addEventListener("click", () => this.dialog.close());
    find("confirm")?.addEventListener("click", () => this.handIn());
    document.addEventListener("visibilitychange", () => this.saveAtOnce());
    addEventListener("beforeunload", (event) => {
      this.saveAtOnce();
      if (this.unsaved) event.preventDefault();
    });
  }

  get unsaved() {
    return this.savedEdit < this.edit;
  }

  get body() {
    const answers = Object.fromEntries(this.parts.map((part) => [part.name, part.entry]));
    const { revision, tab, edit } = this;
    return { answers, revision, tab, edit, attempt: Number(this.form.dataset.attempt) };
  }

  place(paste) {
    return ask(this.form.dataset.paste, paste);
  }

  upload(file) {
    return ask(`${this.form.dataset.upload}?name=${encodeURIComponent(file.name)}`, file);
  }

  warn(message) {
    this.alert.textContent = message;
    this.alert.hidden = !message;
    if (message) this.alert.scrollIntoView({ block: "nearest" });
  }

  report(message, trouble = false) {
    this.saved.textContent = message;
    this.saved.classList.toggle("trouble", trouble);
  }

  changed() {
    this.edit++;
    this.warn("");
    this.unsavedSince ??= performance.now();
    const patience = this.unsavedSince + LONGEST_UNSAVED - performance.now();
    this.saveIn(Math.min(QUIET, patience));
    if (!this.saved.classList.contains("trouble")) this.report("");
  }

  saveIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), milliseconds);
  }

  saveAtOnce() {
    if (this.unsaved) this.save(JSON.stringify(this.body).length < MOST_KEPT_ALIVE);
  }

  // Whether all that is on the screen is now on the server.
  async flush() {
    return !this.unsaved || this.save();
  }

  async save(keepalive = false) {
    clearTimeout(this.timer);
    this.unsavedSince = null;
    const body = this.body;
    const reply = await ask(this.form.dataset.draft, body, { keepalive });
    if (!reply.ok) {
      if (body.edit >= this.savedEdit) this.notSaved(reply);
      return false;
    }
    this.revision = Math.max(this.revision, reply.revision);
    if (body.edit >= this.savedEdit) {
      this.savedEdit = body.edit;
      for (const part of this.parts) part.show(reply.readings[part.name]);
    }
    this.conflict.hidden = true;
    this.report(this.unsaved ? "" : "Draft saved");
    dispatchEvent(new CustomEvent("time-left", { detail: reply.left }));
    return true;
  }

  notSaved(reply) {
    if (mayPassLater(reply)) {
      this.report("Not saved yet; trying again", true);
      this.saveIn(RETRY);
    } else {
      this.report("Not saved", true);
      this.refused(reply);
    }
  }

  refused(reply) {
    if (reply.reason === "over") dispatchEvent(new CustomEvent("time-left", { detail: 0 }));
    if (reply.reason !== "newer_draft") return this.warn(reply.message);
    this.theirRevision = reply.revision;
    this.conflict.hidden = false;
    this.conflict.scrollIntoView({ block: "nearest" });
  }

  overwrite() {
    this.revision = this.theirRevision;
    this.parts[0].focus();
    this.save();
  }

  // Leaves without asking about what is not saved.
  abandon(url = location.href) {
    clearTimeout(this.timer);
    this.savedEdit = this.edit;
    location.replace(url.split("#")[0]);
  }

  // Enter moves on to the next box, and so can never hand in by accident.
  onEnter(event) {
    if (event.key !== "Enter" || event.isComposing || this.dialog?.open) return;
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.review();
    } else if (event.target.matches("input:not([type=file])")) {
      event.preventDefault();
      const stops = this.form.querySelectorAll(".entry input, .entry textarea, .submit > button.button");
      const next = [...stops].find(
        (stop) =>
          stop.offsetParent &&
          event.target.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING &&
          !(stop.name && stop.name === event.target.name),
      );
      next?.focus();
      if (next?.type === "text") next.select();
    }
  }

  async review() {
    if (this.busy || this.dialog?.open) return;
    this.busy = true;
    await Promise.all(this.parts.map((part) => part.grid?.pasting));
    const saved = await this.save();
    this.busy = false;
    if (!saved) {
      if (this.alert.hidden && this.conflict.hidden) this.warn("Not handed in: the server did not take it. Try again.");
      return;
    }
    const faulty = this.parts.find((part) => part.faulty);
    this.form.classList.toggle("reviewed", Boolean(faulty));
    if (faulty) {
      const letter = faulty.root.dataset.letter;
      this.warn(`${letter ? `Answer (${letter})` : "Your answer"} cannot be read yet. No attempt was used.`);
      faulty.focus();
    } else if (this.parts.every((part) => part.status === "blank")) {
      this.warn("Nothing is answered yet.");
    } else if (this.dialog) {
      this.dialog.querySelector("[data-summary]").replaceChildren(...this.parts.map(summaryOf));
      this.dialog.showModal();
    } else {
      this.handIn();
    }
  }

  // The request names the attempt that it is meant to be, so sending it again is safe.
  async handIn() {
    if (this.busy) return;
    this.busy = true;
    this.form.setAttribute("aria-busy", true);
    const body = this.body;
    let reply = await ask(this.form.action, body);
    for (let tries = 1; tries < MOST_TRIES && reply.status === 0; tries++) {
      await pause(RETRY);
      reply = await ask(this.form.action, body);
    }
    if (reply.ok) {
      sessionStorage.setItem("focus", "outcome");
      return this.abandon(reply.next);
    }
    this.busy = false;
    this.form.removeAttribute("aria-busy");
    this.dialog?.close();
    if (reply.status === 0) reply.message += " Hand in again: that cannot use a second attempt.";
    this.refused(reply);
  }
}

function summaryOf(part) {
  const item = document.createElement("li");
  const add = (parent, tag, className, textContent = "") =>
    parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
  if (part.root.dataset.letter) add(item, "span", "letter", part.root.dataset.letter);
  const reading = add(item, "div", "reading final");
  reading.append(...part.reading.cloneNode(true).childNodes);
  if (part.status === "blank") add(reading, "span", "remark", "Not answered");
  return item;
}
