// The controls of one answer.

import { Grid } from "./grid.js";
import { Pictures } from "./pictures.js";

// Half of a surrogate pair is not valid JSON text.
const wellFormed = (text) => text.toWellFormed?.() ?? text;

export class Part {
  // `form` is told of changes and trouble, and reads what is pasted or uploaded.
  constructor(root, form) {
    this.root = root;
    this.form = form;
    this.name = root.dataset.part;
    this.control = root.dataset.control;
    this.variable = root.dataset.variable;
    this.status = "blank";
    this.text = root.querySelector("[data-text]");
    this.none = root.querySelector("[data-none]");
    this.options = [...root.querySelectorAll(".options input:not([data-none])")];
    this.reading = root.querySelector(".reading");
    this.switcher = root.querySelector("[data-switch]");
    const gridded = root.querySelector(".gridded");
    const pasted = (refusal) => {
      this.typed();
      if (refusal) form.warn(`Nothing was pasted. ${refusal}`);
    };
    this.grid = gridded && new Grid(gridded, pasted, (...paste) => this.place(...paste));
    const pictures = root.querySelector("[data-pictures]");
    this.pictures = pictures && new Pictures(pictures, this);
    root.addEventListener("input", ({ target }) => {
      if (target.type === "file") this.upload(target);
      else if (target === this.none || target.type === "radio") this.picked(target);
      else this.typed();
    });
    this.switcher?.addEventListener("click", () => (this.inGrid ? this.useText(this.grid.text) : this.useGrid()));
    root.querySelector(".code")?.addEventListener("keydown", keepIndentation);
  }

  get inGrid() {
    return Boolean(this.grid) && !this.grid.root.hidden;
  }

  get entry() {
    const entry = this.none?.checked ? { none: true } : {};
    if (this.inGrid) return { ...entry, cells: this.grid.cells.map((row) => row.map(wellFormed)) };
    if (this.pictures) entry.pictures = this.pictures.ids;
    if (this.text) return { ...entry, text: wellFormed(this.text.value) };
    return { ...entry, picked: this.options.filter((option) => option.checked).map((option) => option.value) };
  }

  set entry({ none = false, cells, text = "", picked = [], pictures = [] }) {
    if (this.pictures) this.pictures.ids = pictures;
    if (this.none) this.none.checked = none;
    for (const option of this.options) option.checked = picked.includes(option.value);
    if (this.text) this.text.value = text;
    if (!this.grid) return;
    this.grid.restore(cells);
    this.showGrid(!text);
  }

  get untouched() {
    const { none, cells = [], text = "", picked = [], pictures = [] } = this.entry;
    const isStarter = this.control === "code" && text.trim() === this.text.defaultValue.trim();
    return !none && !picked.length && !pictures.length && (isStarter || !(text + cells.flat().join("")).trim());
  }

  onChange() {
    this.root.classList.add("edited");
    this.form.changed();
  }

  async place(text, row = 0, col = 0) {
    return (await this.form.place({ part: this.name, text: wellFormed(text), row, col })).block;
  }

  // "None of these" takes back the other ticks.
  picked(target) {
    if (target.checked) for (const option of this.options) option.checked = option === target;
    this.onChange();
  }

  // Writing an answer takes back "there is no such thing".
  typed() {
    if (this.none) this.none.checked = false;
    this.onChange();
  }

  showGrid(shown) {
    this.grid.root.hidden = !shown;
    this.text.parentElement.hidden = shown;
    this.switcher.textContent = shown ? "Type as text" : "Use the grid";
  }

  useText(text) {
    this.text.value = text;
    this.showGrid(false);
    this.focus();
    if (text) this.typed();
  }

  async useGrid() {
    const text = this.text.value;
    if (!text.trim()) this.grid.restore();
    else if (text !== this.grid.text) {
      const block = await this.place(text);
      if (text !== this.text.value) return;
      if (!block?.cells.length) {
        return this.form.warn("That text does not fit the grid. It counts as it is; or clear it to use the grid.");
      }
      this.grid.fill(block, this.grid.blank);
    }
    this.showGrid(true);
    this.focus();
    this.onChange();
  }

  async upload(input) {
    const files = [...input.files];
    input.value = "";
    if (this.pictures) return this.pictures.add(files);
    const reply = files.length && (await this.form.upload(files[0]));
    if (!reply.ok) return this.form.warn(reply.message);
    // As an edit, so that Ctrl+Z brings back what was typed.
    this.text.focus();
    this.text.select();
    if (!document.execCommand("insertText", false, reply.text)) this.text.value = reply.text;
    this.onChange();
  }

  // `html` comes from the server's templates, which escape what was typed.
  show({ status, cell, html }) {
    this.status = status;
    this.cell = cell;
    if (html !== this.html) this.reading.innerHTML = this.html = html;
    this.grid?.flag(status === "unreadable" ? cell : null);
    this.text?.setAttribute("aria-invalid", status === "unreadable");
  }

  get faulty() {
    return this.status === "unreadable" || this.status === "unfinished";
  }

  focus() {
    const [row, col] = this.cell ?? [0, 0];
    (this.inGrid ? (this.grid.inputs[row]?.[col] ?? this.grid.inputs[0][0]) : (this.text ?? this.root.querySelector("input"))).focus();
  }
}

// Tab is left alone, so that a keyboard can always leave the editor.
function keepIndentation(event) {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  const editor = event.target;
  const line = editor.value.slice(0, editor.selectionStart).split("\n").pop();
  const indent = line.match(/^[ \t]*/)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
}
