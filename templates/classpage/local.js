// Answers that this browser keeps, and that the judge in this page reads and checks.

import { AnswerForm } from "./form.js";
import { addressOf, keepPicture, keptPicture } from "./keeping.js";

const PAUSE = 250; // milliseconds after a keystroke before it is read

export class LocalForm extends AnswerForm {
  // `sheet` holds all of a student's problems.
  constructor(form, sheet) {
    super(form);
    this.sheet = sheet;
    this.id = form.dataset.problem;
    this.isCode = this.parts[0].control === "code";
    this.edit = 0;
    this.button = form.querySelector("[data-check]");
    this.stopper = form.querySelector("[data-stop]");
    this.stopper.addEventListener("click", () => sheet.judge.stop());
    const restore = (answers) => {
      this.answers = answers;
      for (const part of this.parts) part.root.classList.add("edited");
      this.edit++;
      this.preview();
    };
    if (sheet.keeping.get(this.id)) restore(sheet.keeping.get(this.id));
    sheet.keeping.follow(this.id, restore);
  }

  ask(action, fields) {
    return this.sheet.judge.ask(action, { problem: this.id, ...fields });
  }

  place(paste) {
    return this.ask("place", { paste });
  }

  async upload(file) {
    return this.ask("upload", { name: file.name, data: (await addressOf(file)).split(",").pop() });
  }

  async keepPicture(blob) {
    const { id, lasts } = await keepPicture(await addressOf(blob));
    if (!lasts) this.sheet.atRisk = true;
    return { ok: true, id };
  }

  pictureAddress(id) {
    return keptPicture(id);
  }

  changed() {
    this.edit++;
    this.warn("");
    const kept = this.sheet.keeping.set(this.id, this.answers);
    this.report(kept ? "Draft kept in this browser" : "This browser keeps no draft: save your answers before you leave", !kept);
    this.sheet.changed(kept);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.preview(), PAUSE);
  }

  async preview() {
    clearTimeout(this.timer);
    const edit = this.edit;
    const answers = Object.fromEntries(this.parts.filter((part) => !part.untouched).map((part) => [part.name, part.entry]));
    const reply = await this.ask("preview", { answers, other_code: this.isCode ? this.sheet.codeApartFrom(this) : {} });
    if (reply.ok && edit === this.edit) {
      this.show(reply.readings);
      this.form.querySelector("[data-clashes]").innerHTML = reply.clashes;
    }
    return reply;
  }

  async review() {
    if (this.form.hasAttribute("aria-busy")) return;
    const label = this.button.textContent;
    this.form.setAttribute("aria-busy", true);
    this.button.textContent = "Checking…";
    this.warn("");
    await this.check();
    this.form.removeAttribute("aria-busy");
    this.button.textContent = label;
  }

  // The judge is given the very cells that would be handed in.
  async check() {
    await this.settled();
    let reply = await this.preview();
    if (!reply.ok) return this.warn(reply.message);
    if (!this.isReady()) return;
    const edit = this.edit;
    this.stopper.hidden = !this.isCode;
    const files = this.isCode ? await this.sheet.commonFiles() : {};
    reply = await this.ask("check", { notebook: await this.sheet.notebook(this), files });
    if (document.activeElement === this.stopper) this.button.focus();
    this.stopper.hidden = true;
    if (!reply.ok) return this.warn(reply.message);
    for (const part of this.parts) {
      part.root.querySelector("[data-verdict]").innerHTML = reply.verdicts[part.name];
      part.root.classList.toggle("edited", edit !== this.edit);
    }
    const isFaultyCode = this.isCode && !this.form.querySelector(".verdict.good");
    const cell = isFaultyCode ? `<p class="muted">In the saved file, this code is cell ${this.sheet.cellOf(this)}.</p>` : "";
    this.form.querySelector("[data-notes]").innerHTML = reply.notes + cell;
    this.form.querySelector("[data-verdict]").scrollIntoView({ block: "nearest" });
  }
}
