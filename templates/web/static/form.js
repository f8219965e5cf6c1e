// One problem's answers. A subclass says where they are kept, and what checking them does:
// it defines `changed`, `review`, `place`, `upload`, `keepPicture` and `pictureAddress`.

import { Part } from "./part.js";

export class AnswerForm {
  constructor(form) {
    this.form = form;
    this.alert = form.querySelector("[data-alert]");
    this.saved = form.querySelector("[data-saved]");
    this.parts = [...form.querySelectorAll("[data-part]")].map((root) => new Part(root, this));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.review();
    });
    form.addEventListener("keydown", (event) => this.onEnter(event));
  }

  get answers() {
    return Object.fromEntries(this.parts.map((part) => [part.name, part.entry]));
  }

  set answers(answers) {
    for (const part of this.parts) if (answers[part.name]) part.entry = answers[part.name];
  }

  // Resolves once every paste has found its boxes, and every picture is kept.
  settled() {
    return Promise.all(this.parts.map((part) => part.grid?.pasting ?? part.pictures?.adding));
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

  show(readings) {
    for (const part of this.parts) part.show(readings[part.name]);
  }

  // Whether there is something to check, and all of it can be read. If not, it says why.
  isReady(assurance = "") {
    const faulty = this.parts.find((part) => part.faulty);
    this.form.classList.toggle("reviewed", Boolean(faulty));
    if (faulty) {
      const letter = faulty.root.dataset.letter;
      this.warn(`${letter ? `Answer (${letter})` : "Your answer"} cannot be read yet. ${assurance}`);
      faulty.focus();
      return false;
    }
    const isBlank = this.parts.every((part) => part.status === "blank");
    if (isBlank) this.warn("Nothing is answered yet.");
    return !isBlank;
  }

  // Enter moves on to the next box, and so can never hand in by accident.
  onEnter(event) {
    if (event.key !== "Enter" || event.isComposing || event.target.closest("dialog")) return;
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
}
