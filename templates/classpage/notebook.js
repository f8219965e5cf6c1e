// The answers as a notebook, which `grade batch` grades and this page can load again.
// It is made without the judge, so that work can be saved on any browser.

import { keepPicture, keptPicture } from "./keeping.js";

const KERNEL = { display_name: "Python 3", language: "python", name: "python3" };

const literal = (value) => (Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value));
const joined = (source) => [source].flat().join("");

// What stands in a cell before the answer itself.
function lead({ control, variable }) {
  return { code: "", written: `**${variable}:**\n\n` }[control] ?? `${variable} = `;
}

// Each entry stays the text that was typed, for the judge to read as the page did.
function sourceOf(part, entry) {
  if (part.control === "code" || part.control === "written") return entry.text;
  if (entry.none) return part.none.value;
  if (entry.cells) return literal(part.grid.lists);
  return literal(entry.picked ? (part.control === "several" ? entry.picked : entry.picked[0]) : entry.text);
}

async function cellOf(part) {
  const { pictures = [], ...entry } = part.entry;
  const source = lead(part) + sourceOf(part, entry);
  const metadata = { orthograde: { variable: part.variable, entry, source } };
  if (part.control !== "written") return { cell_type: "code", metadata, source, execution_count: null, outputs: [] };
  const cell = { cell_type: "markdown", metadata: { ...metadata, tags: [`answer:${part.variable}`] }, source, attachments: {} };
  for (const [place, address] of (await Promise.all(pictures.map(keptPicture))).filter(Boolean).entries()) {
    const [, type, data] = address.match(/^data:(.*?);base64,(.*)$/);
    cell.attachments[`picture-${place + 1}`] = { [type]: data };
    cell.source += `\n\n![](attachment:picture-${place + 1})`;
  }
  metadata.orthograde.source = cell.source;
  return cell;
}

// Code comes first, so that none of its names can replace a typed answer.
export async function notebookOf(parts, stamp) {
  const answered = parts.filter((part) => !part.untouched);
  const ordered = [...answered.filter((part) => part.control === "code"), ...answered.filter((part) => part.control !== "code")];
  const first = { cell_type: "code", metadata: {}, source: stamp, execution_count: null, outputs: [] };
  const cells = [first, ...(await Promise.all(ordered.map(cellOf)))].map((cell, place) => ({ id: `cell-${place}`, ...cell }));
  return JSON.stringify({ cells, metadata: { kernelspec: KERNEL }, nbformat: 4, nbformat_minor: 5 }, null, 1);
}

// Each part's entry in a saved notebook, and whether it holds more. Throws a message if it is none, or is for other problems.
export async function entriesIn(text, parts, stamp) {
  let cells;
  try {
    cells = JSON.parse(text).cells.map((cell) => ({ ...cell, source: joined(cell.source) }));
  } catch {
    throw new Error("This is not a file that this page saved. Choose the one whose name ends in .ipynb.");
  }
  if (!cells.some((cell) => cell.source.includes(stamp))) {
    throw new Error("These answers are to other problems: another set’s, or those of another id. Nothing was changed.");
  }
  const entries = new Map();
  for (const { metadata, source, attachments = {} } of cells) {
    const saved = metadata?.orthograde;
    const part = parts.find((each) => each.variable === saved?.variable);
    if (!part) continue;
    const addresses = Object.values(attachments).flatMap(Object.entries).map(([type, data]) => `data:${type};base64,${joined(data)}`);
    const pictures = (await Promise.all(addresses.map(keepPicture))).map(({ id }) => id);
    entries.set(part, { ...(source === saved.source ? saved.entry : editedEntry(part, source)), pictures });
  }
  if (!entries.size) throw new Error("This file holds no answers that this page saved.");
  const others = cells.some(({ metadata, source }) => !metadata?.orthograde && source.replace(stamp, "").trim());
  return { entries, others };
}

// A cell that was changed in another program counts as it now stands.
function editedEntry(part, source) {
  const text = source.replace(lead(part), "").replace(/\n*!\[\]\(attachment:.*\)/g, "");
  return { text, picked: text.match(/\w+/g) ?? [], none: text.trim() === part.none?.value };
}
