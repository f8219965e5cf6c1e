// The controls of one answer.

import { Grid } from "./grid.js";

export class Part {
  // `form` is told of changes and trouble, and reads what is pasted or uploaded.
  constructor(root, form) {
    this.root = root;
    this.form = form;
    this.name = root.dataset.part;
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
    if (this.inGrid) return { ...entry, cells: this.grid.cells };
    if (this.text) return { ...entry, text: this.text.value };
    return { ...entry, picked: this.options.filter((option) => option.checked).map((option) => option.value) };
  }

  set entry({ none = false, cells, text = "", picked = [] }) {
    if (this.none) this.none.checked = none;
    for (const option of this.options) option.checked = picked.includes(option.value);
    if (this.text) this.text.value = text;
    if (!this.grid) return;
    this.grid.cells = cells ?? this.grid.blank;
    this.showGrid(!text);
  }

  onChange() {
    this.root.classList.add("edited");
    this.form.changed();
  }

  async place(text, row = 0, col = 0) {
    return (await this.form.place({ part: this.name, text, row, col })).block;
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
    if (!text.trim()) this.grid.cells = this.grid.blank;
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
    const [file] = input.files;
    if (!file) return;
    const reply = await this.form.upload(file);
    input.value = "";
    if (!reply.ok) return this.form.warn(reply.message);
    this.text.value = reply.text;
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
