// A matrix, vector or set of vectors as a grid of boxes.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const transposed = (rows) => rows[0].map((_, col) => rows.map((row) => row[col]));
const table = (rows, cols, at) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => at(row, col) ?? ""));
const isFilled = (cells) => cells.some((cell) => cell.trim());

export class Grid {
  // `place` asks the reader of typed answers which boxes a text fills.
  constructor(root, onChange, place) {
    this.root = root;
    this.box = root.querySelector(".grid");
    this.note = root.querySelector(".pasted");
    this.layout = root.dataset.layout;
    this.most = Number(root.dataset.most);
    this.onChange = onChange;
    this.place = place;
    this.kept = []; // what stood in boxes that were removed, for when they come back
    this.model = this.box.querySelector("input").cloneNode();
    this.box.addEventListener("keydown", (event) => this.onKey(event));
    this.box.addEventListener("paste", (event) => (this.pasting = this.paste(event)));
    this.box.addEventListener("input", () => {
      this.note.hidden = true;
      this.widen();
    });
    for (const button of root.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.step(button));
    }
    root.querySelector("[data-undo]").addEventListener("click", () => this.undo());
    root.querySelector("[data-swap]").addEventListener("click", () => this.swap());
    this.showSize();
    this.widen();
  }

  widen() {
    this.box.style.setProperty("--longest", Math.max(...this.cells.flat().map((cell) => cell.length)));
  }

  get inputs() {
    return [...this.box.children].map((row) => [...row.querySelectorAll("input")]);
  }

  get cells() {
    return this.inputs.map((row) => row.map((input) => input.value));
  }

  set cells(cells) {
    const focused = this.box.contains(document.activeElement) && this.placeOf(document.activeElement);
    const lines = cells.map((entries, row) => {
      const line = document.createElement("div");
      entries.forEach((entry, col) => {
        const input = line.appendChild(document.createElement("span")).appendChild(this.model.cloneNode());
        input.value = entry;
        input.setAttribute("aria-label", this.name(row, col));
      });
      return line;
    });
    this.box.replaceChildren(...lines);
    if (focused) (this.inputs[focused[0]]?.[focused[1]] ?? this.inputs[0][0]).focus();
    this.note.hidden = true;
    this.showSize();
    this.widen();
  }

  // Without the spare rows and columns at the end of a grid that the student sizes.
  trimmed(cells) {
    const [rows, cols] = [cells, transposed(cells)].map((lines) => lines.findLastIndex(isFilled) + 1 || 1);
    return cells.slice(0, this.grows("rows") ? rows : undefined).map((row) => row.slice(0, this.grows("cols") ? cols : undefined));
  }

  // The answer as a list of entries, of rows or of vectors.
  get lists() {
    const cells = this.trimmed(this.cells);
    return { vector: cells.flat(), matrix: cells, vectors: transposed(cells) }[this.layout];
  }

  // The answer in Python's notation, or nothing if no box is filled.
  get text() {
    const entries = this.cells.flat();
    if (!isFilled(entries)) return "";
    const separator = entries.some((cell) => cell.includes(",")) ? "; " : ", ";
    const list = (cells) => `[${cells.join(separator)}]`;
    return this.layout === "vector" ? list(this.lists) : `[${this.lists.map(list).join(",\n ")}]`;
  }

  grows(axis) {
    return Boolean(this.root.querySelector(`[data-axis=${axis}]`));
  }

  placeOf(input) {
    const row = this.inputs.findIndex((line) => line.includes(input));
    return [row, this.inputs[row].indexOf(input)];
  }

  name(row, col) {
    if (this.layout === "vectors") return `Vector ${col + 1}, entry ${row + 1}`;
    return this.layout === "vector" ? `Entry ${row + 1}` : `Row ${row + 1}, column ${col + 1}`;
  }

  showSize() {
    const size = { rows: this.inputs.length, cols: this.inputs[0].length };
    for (const stepper of this.root.querySelectorAll("[data-axis]")) {
      const { axis, one, many } = stepper.dataset;
      const [fewer, more] = stepper.querySelectorAll("button");
      stepper.querySelector("span").textContent = `${size[axis]} ${size[axis] === 1 ? one : many}`;
      fewer.setAttribute("aria-disabled", size[axis] === 1);
      more.setAttribute("aria-disabled", size[axis] === this.most);
    }
  }

  step(button) {
    if (button.getAttribute("aria-disabled") === "true") return;
    const size = { rows: this.inputs.length, cols: this.inputs[0].length };
    size[button.parentElement.dataset.axis] += Number(button.dataset.step);
    this.cells.forEach((row, index) => Object.assign((this.kept[index] ??= []), row));
    this.cells = table(size.rows, size.cols, (row, col) => this.kept[row]?.[col]);
    this.onChange();
  }

  onKey(event) {
    if (event.key === "z" && (event.ctrlKey || event.metaKey) && !this.note.hidden) {
      event.preventDefault();
      return this.undo();
    }
    const input = event.target;
    const move = MOVES[event.key];
    if (!move || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    // Left and right move the caret until it reaches the edge of the box.
    const edge = move[1] < 0 ? 0 : input.value.length;
    const whole = input.selectionStart === 0 && input.selectionEnd === input.value.length;
    if (move[1] && !whole && (input.selectionStart !== edge || input.selectionEnd !== edge)) return;
    const [row, col] = this.placeOf(input);
    const next = this.inputs[row + move[0]]?.[col + move[1]];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  }

  // The browser puts the text into its one box, where it stays if it is one number or no reply comes.
  async paste({ clipboardData, target }) {
    const [[row, col], own] = [this.placeOf(target), target.value];
    const block = await this.place(clipboardData.getData("text/plain"), row, col);
    if (!block?.cells.length && !block?.refusal) return;
    target.value = own;
    if (!block.refusal) this.fill(block, this.cells);
    this.onChange(block.refusal);
  }

  // Writes a block of entries over the cells `under` it.
  fill(block, under) {
    const { cells, row: top, col: left, vectors_were: were } = block;
    const size = [Math.max(under.length, top + cells.length), Math.max(under[0].length, left + cells[0].length)];
    this.cells = this.trimmed(table(...size, (row, col) => cells[row - top]?.[col - left] ?? under[row]?.[col]));
    this.latest = { block, under };
    const other = were === "rows" ? "columns" : "rows";
    this.note.querySelector("span").textContent = were ? `The pasted ${were} were taken as the vectors.` : "Pasted.";
    Object.assign(this.note.querySelector("[data-swap]"), { hidden: !were, textContent: `Take the ${other}`, value: other });
    this.note.hidden = false;
  }

  swap() {
    const { block, under } = this.latest;
    const vectors_were = this.note.querySelector("[data-swap]").value;
    this.fill({ ...block, cells: transposed(block.cells), vectors_were }, under);
    this.onChange();
  }

  undo() {
    this.cells = this.latest.under;
    if (!this.box.contains(document.activeElement)) this.inputs[0][0].focus();
    this.onChange();
  }

  // Saved entries, in a grid of a size that this answer may have.
  restore(cells = this.blank) {
    const size = (axis, saved, now) => (this.grows(axis) ? Math.min(saved, this.most) : now);
    const [rows, cols] = [size("rows", cells.length, this.inputs.length), size("cols", cells[0].length, this.inputs[0].length)];
    this.cells = table(rows, cols, (row, col) => cells[row]?.[col]);
  }

  get blank() {
    return this.cells.map((row) => row.map(() => ""));
  }

  flag(cell) {
    this.inputs.forEach((line, row) =>
      line.forEach((input, col) => input.setAttribute("aria-invalid", row === cell?.[0] && col === cell?.[1])),
    );
  }
}
