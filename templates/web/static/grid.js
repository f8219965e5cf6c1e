// A matrix, vector or set of vectors as a grid of boxes.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const transposed = (rows) => rows[0].map((_, col) => rows.map((row) => row[col]));

// Splits at `separator`, but not inside parentheses, as in sqrt(1 + 2).
function split(text, separator) {
  const pieces = [""];
  let depth = 0;
  for (const character of text) {
    depth += (character === "(") - (character === ")");
    if (depth === 0 && separator.test(character)) pieces.push("");
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim());
}

// The rows of a spreadsheet's cells or of a Python, NumPy or MATLAB matrix; null if in doubt.
function tableIn(pasted) {
  let text = pasted.replace(/\r/g, "").replace(/^\n+|\n+$/g, "");
  let rows;
  if (text.includes("\t") && !text.includes("[")) {
    rows = text.split("\n").map((line) => line.split("\t").map((cell) => cell.trim()));
  } else {
    text = text.trim().replace(/^(?:np\.|numpy\.)?array\((.*)\)$/s, "$1");
    const bracketed = /^\[.*\]$/s.test(text);
    if (bracketed) text = text.slice(1, -1).trim();
    if (text.startsWith("[")) text = text.replace(/\n/g, " ").replace(/\]\s*,?\s*\[/g, ";").slice(1, -1);
    if (/[[\]\\=]/.test(text)) return null;
    // Outside Python's brackets, a comma between digits may be a decimal comma.
    if (/\d,\d/.test(text) && (!bracketed || /\d,\s|\d\s+[-\d]/.test(text))) return null;
    const commas = text.includes(",");
    rows = split(text, /[;\n]/).filter(Boolean).map((line) => split(line, commas ? /,/ : /\s/).filter(Boolean));
    if (!commas && rows.flat().some((cell) => /^[*/^]|[-+*/^]$/.test(cell))) return null;
  }
  return rows.length && rows[0].length && rows.every((row) => row.length === rows[0].length) ? rows : null;
}

export class Grid {
  // `onText` takes pasted text that is more than one number but does not fit the boxes.
  constructor(root, onChange, onText) {
    this.root = root;
    this.box = root.querySelector(".grid");
    this.layout = root.dataset.layout;
    this.most = Number(root.dataset.most);
    this.onChange = onChange;
    this.onText = onText;
    this.model = this.box.querySelector("input").cloneNode();
    this.box.addEventListener("keydown", (event) => this.move(event));
    this.box.addEventListener("paste", (event) => this.paste(event));
    this.box.addEventListener("input", () => this.widen());
    for (const button of root.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.step(button));
    }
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

  // The answer in Python's notation, or nothing if no box is filled.
  get text() {
    const cells = this.cells;
    if (!cells.flat().join("").trim()) return "";
    const separator = cells.flat().some((cell) => cell.includes(",")) ? "; " : ", ";
    const list = (entries) => `[${entries.join(separator)}]`;
    if (this.layout === "vector") return list(cells.flat());
    return `[${(this.layout === "vectors" ? transposed(cells) : cells).map(list).join(",\n ")}]`;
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

  resize(rows, cols) {
    const cells = this.cells;
    const lines = Array.from({ length: rows }, (_, row) => {
      const line = document.createElement("div");
      for (let col = 0; col < cols; col++) {
        const input = line.appendChild(document.createElement("span")).appendChild(this.model.cloneNode());
        input.value = cells[row]?.[col] ?? "";
        input.setAttribute("aria-label", this.name(row, col));
      }
      return line;
    });
    this.box.replaceChildren(...lines);
    this.showSize();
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
    this.resize(size.rows, size.cols);
    this.onChange();
  }

  move(event) {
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

  paste(event) {
    const text = event.clipboardData.getData("text/plain").replace(/^\s*\(([^()]*,\s[^()]*)\)\s*$/, "[$1]");
    const table = tableIn(text);
    const lone = table ? table.flat().length === 1 : !/[[\n\t;\\]/.test(text.trim());
    if (lone && !text.includes("[")) return;
    event.preventDefault();
    if (this.fill(text, ...this.placeOf(event.target))) this.onChange();
    else this.onText(text);
  }

  // Whether the text fitted. A whole answer, in brackets, replaces what was there.
  fill(text, top = 0, left = 0) {
    let table = tableIn(text);
    if (!table) return false;
    const whole = text.includes("[");
    const [rows, cols] = [this.inputs.length, this.inputs[0].length];
    const isFlat = table.length === 1;
    const upright = this.layout === "matrix" ? isFlat && cols === 1 && !this.grows("cols") : isFlat;
    const isList = this.layout === "vectors" && /\[\s*\[/.test(text) && table[0].length === rows;
    if (upright || isList) table = transposed(table);
    const focused = this.box.contains(document.activeElement);
    if (whole) [top, left] = [0, 0];
    const [bottom, right] = [top + table.length, left + table[0].length];
    const fits = (needed, axis, now) =>
      this.grows(axis) ? needed <= this.most : whole ? needed === now : needed <= now;
    if (!fits(bottom, "rows", rows) || !fits(right, "cols", cols)) return false;
    if (table.flat().some((cell) => cell.length > this.model.maxLength)) return false;
    const replaces = whole || top + left === 0;
    const size = (needed, axis, now) => (replaces && this.grows(axis) ? needed : Math.max(needed, now));
    this.resize(size(bottom, "rows", rows), size(right, "cols", cols));
    const inputs = this.inputs;
    table.forEach((line, row) => line.forEach((cell, col) => (inputs[top + row][left + col].value = cell)));
    this.widen();
    if (focused) inputs[bottom - 1][right - 1].focus();
    return true;
  }

  clear() {
    for (const input of this.inputs.flat()) input.value = "";
  }

  flag(cell) {
    this.inputs.forEach((line, row) =>
      line.forEach((input, col) => input.setAttribute("aria-invalid", row === cell?.[0] && col === cell?.[1])),
    );
  }
}
