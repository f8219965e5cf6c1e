// Answers that a server keeps: saved as they are typed, shown as they were read, and handed in once.

import { AnswerForm } from "./form.js";
import { ask, csrf, mayPassLater, pause } from "./server.js";

const QUIET = 350; // milliseconds after a keystroke before saving
const LONGEST_UNSAVED = 2000;
const RETRY = 2000;
const MOST_TRIES = 4;
const MOST_KEPT_ALIVE = 20000; // characters; browsers refuse a larger request that outlives its page
const DOUBLE_CLICK = { milliseconds: 800, pixels: 12 };

export class ServedForm extends AnswerForm {
  constructor(form) {
    super(form);
    this.revision = Number(form.dataset.revision);
    this.tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.edit = this.savedEdit = 0;
    this.conflict = form.querySelector("[data-conflict]");
    this.dialog = form.querySelector("dialog");
    const onClick = (selector, action) => form.querySelector(selector).addEventListener("click", action);
    onClick("[data-load]", () => this.abandon());
    onClick("[data-keep]", () => this.overwrite());
    onClick(".submit > button.button", (event) => (this.opening = event));
    onClick("[data-cancel]", (event) => this.isSecondClick(event) || this.dialog.close());
    onClick("[data-confirm]", (event) => this.isSecondClick(event) || this.handIn(true));
    document.addEventListener("visibilitychange", () => this.saveAtOnce());
    addEventListener("beforeunload", (event) => {
      this.saveAtOnce();
      if (this.unsaved) event.preventDefault();
    });
    this.recover();
  }

  // The dialog may open under the pointer, between the two clicks of a double click.
  isSecondClick({ detail, timeStamp, clientX, clientY }) {
    const first = this.opening;
    if (!detail || !first?.detail || timeStamp - first.timeStamp > DOUBLE_CLICK.milliseconds) return false;
    return Math.hypot(clientX - first.clientX, clientY - first.clientY) < DOUBLE_CLICK.pixels;
  }

  get unsaved() {
    return this.savedEdit < this.edit;
  }

  get body() {
    const { answers, revision, tab, edit } = this;
    return { answers, revision, tab, edit, attempt: Number(this.form.dataset.attempt) };
  }

  // Until the server has them, the tab keeps a copy of the answers, which outlasts a reload.
  get copyName() {
    return `${csrf} ${this.form.dataset.draft}`;
  }

  keepCopy() {
    try {
      if (this.unsaved) sessionStorage.setItem(this.copyName, JSON.stringify(this.body));
      else sessionStorage.removeItem(this.copyName);
    } catch {
      // The storage is full, and the page still asks before it is left.
    }
  }

  recover() {
    const copy = JSON.parse(sessionStorage.getItem(this.copyName));
    if (!copy) return;
    Object.assign(this, { answers: copy.answers, revision: copy.revision, tab: copy.tab, edit: copy.edit });
    this.changed();
  }

  place(paste) {
    return ask(this.form.dataset.paste, paste);
  }

  upload(file) {
    return ask(`${this.form.dataset.upload}?name=${encodeURIComponent(file.name)}`, file);
  }

  async keepPicture(blob) {
    const { pictures } = this.form.dataset;
    return pictures ? ask(pictures, blob) : { ok: false, message: "Practice keeps no pictures." };
  }

  pictureAddress(id) {
    return `${this.form.dataset.pictures}/${id}`;
  }

  changed() {
    this.edit++;
    this.keepCopy();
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

  // Whether the page may be left. While the server is out of reach, it holds the only copy.
  async mayLeave() {
    await this.settled();
    if ((await this.flush()) || !this.cutOff) return true;
    this.warn("The server cannot be reached, so you were kept on this page with your answers. Try again in a moment.");
    return false;
  }

  async save(keepalive = false) {
    clearTimeout(this.timer);
    this.unsavedSince = null;
    const body = this.body;
    const reply = await ask(this.form.dataset.draft, body, { keepalive });
    this.cutOff = !reply.ok && mayPassLater(reply);
    if (!reply.ok) {
      if (body.edit >= this.savedEdit) this.notSaved(reply);
      return false;
    }
    this.revision = Math.max(this.revision, reply.revision);
    if (body.edit >= this.savedEdit) {
      this.savedEdit = body.edit;
      this.show(reply.readings);
    }
    this.keepCopy();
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
    this.keepCopy();
    location.replace(url.split("#")[0]);
  }

  async review() {
    const button = this.form.querySelector(".submit > button.button");
    if (button.form !== this.form) return button.click(); // there is nothing to mark
    if (this.busy || this.dialog.open) return;
    this.busy = true;
    await this.settled();
    const saved = await this.save();
    this.busy = false;
    if (!saved) {
      if (this.alert.hidden && this.conflict.hidden) this.warn("Not handed in: the server did not take it. Try again.");
    } else if (this.isReady("No attempt was used.")) {
      if (this.dialog.matches("[data-when-untouched]")) return this.handIn(false);
      this.dialog.querySelector("[data-summary]").replaceChildren(...this.parts.map(summaryOf));
      this.dialog.showModal();
    }
  }

  // The request names the attempt that it is meant to be, so sending it again is safe.
  async handIn(anyway) {
    if (this.busy) return;
    this.busy = true;
    this.form.setAttribute("aria-busy", true);
    const body = { ...this.body, anyway };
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
    this.dialog.close();
    if (reply.reason === "untouched") {
      this.dialog.querySelector("h2").textContent = reply.message;
      return this.dialog.showModal();
    }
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
  reading.append(...(part.pictures?.list.cloneNode(true).querySelectorAll("img") ?? []));
  if (part.status === "blank") add(reading, "span", "remark", "Not answered");
  return item;
}
