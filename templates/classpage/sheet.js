// One student's problems, and the buttons that save, load and print them.

import { Judge } from "./judge.js";
import { addressOf, Keeping } from "./keeping.js";
import { LocalForm } from "./local.js";
import { commonFile, commonNames } from "./lookup.js";
import { entriesIn, notebookOf } from "./notebook.js";

const MOST_BYTES = 64 * 2 ** 20;
const find = (name) => document.querySelector(`[data-${name}]`);

function download(name, blob) {
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export class Sheet {
  constructor(identifier, { slot, texts }) {
    this.texts = texts;
    this.stamp = texts.get("/stamp");
    this.fileName = `${identifier.replace(/[\\/:*?"<>|]/g, "_")}.ipynb`;
    this.keeping = new Keeping(slot);
    this.judge = new Judge(texts.get("problems.json"));
    find("problems").innerHTML = texts.get("/html");
    this.forms = [];
    for (const form of document.querySelectorAll("form.answers")) this.forms.push(new LocalForm(form, this));
    for (const button of document.querySelectorAll("[data-save]")) button.addEventListener("click", () => this.save());
    find("print").addEventListener("click", () => print());
    find("open").addEventListener("change", ({ target }) => this.load(target));
    document.addEventListener("click", (event) => this.offer(event));
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault());
    if (this.forms.some((form) => form.isCode)) this.judge.prepareForCode();
    this.showState();
  }

  get parts() {
    return this.forms.flatMap((form) => form.parts);
  }

  // All code is handed in as one file, in which a name can have only one meaning.
  codeApartFrom(own) {
    const others = this.forms.filter((form) => form !== own && form.isCode).flatMap((form) => form.parts);
    return Object.fromEntries(others.filter((part) => !part.untouched).map((part) => [part.name, part.entry.text]));
  }

  // Code follows the stamp's cell.
  cellOf(own) {
    return 2 + this.forms.filter((form) => form.isCode && !form.parts[0].untouched).indexOf(own);
  }

  // For checking one form, without the answers that cannot bear on it.
  notebook(own) {
    const forms = this.forms.filter((form) => !own || form === own || form.isCode);
    return notebookOf(forms.flatMap((form) => form.parts), this.stamp);
  }

  async file(name) {
    return this.texts.has(name) ? new Blob([this.texts.get(name)]) : commonFile(name);
  }

  // What code may read, in base 64.
  async commonFiles() {
    const encoded = async (name) => [name, (await addressOf(await this.file(name))).split(",").pop()];
    return Object.fromEntries(await Promise.all(commonNames().map(encoded)));
  }

  async offer(event) {
    const link = event.target.closest("a[download][href^='#']");
    if (!link) return;
    event.preventDefault();
    const name = link.getAttribute("href").slice(1);
    download(name, await this.file(name));
  }

  changed(kept) {
    this.atRisk ||= !kept;
    this.unsaved = true;
    this.keeping.set("(unsaved)", true);
    this.showState();
  }

  showState(news = "") {
    const answered = this.parts.filter((part) => !part.untouched).length;
    const unsaved = this.unsaved ?? this.keeping.get("(unsaved)");
    const state = !answered ? "" : unsaved ? "Your latest changes are in no file yet." : "All of it is in the file that you saved or loaded.";
    find("state").textContent = `${answered} of ${this.parts.length} parts answered. ${news || state}`;
    find("dirty").hidden = !(answered && unsaved);
  }

  markSaved(news) {
    this.unsaved = this.atRisk = false;
    this.keeping.set("(unsaved)", false);
    this.showState(news);
  }

  async save() {
    await Promise.race([Promise.all(this.forms.map((form) => form.settled())), new Promise((resolve) => setTimeout(resolve, 2000))]);
    download(this.fileName, await this.notebook());
    const unread = this.forms.filter((form) => form.parts.some((part) => part.faulty)).map((form) => form.form.dataset.number);
    const warning = unread.length ? ` An answer cannot be read in problem ${unread.join(", ")}: put it right, and save again.` : "";
    this.markSaved(`Saved as ${this.fileName}. Now hand that file in.${warning}`);
    find("state").scrollIntoView({ block: "nearest" });
  }

  async load(input) {
    const [file] = input.files;
    if (!file) return;
    try {
      if (file.size > MOST_BYTES) throw new Error("This file is larger than the limit of 64 MB.");
      const { entries, others } = await entriesIn(await file.text(), this.parts, this.stamp);
      const differs = ([part, entry]) => !part.untouched && JSON.stringify({ ...part.entry, pictures: [] }) !== JSON.stringify({ ...entry, pictures: [] });
      const replaced = [...entries].filter(differs).length;
      if (replaced && !confirm(`The file has other answers than this page to ${replaced} of the parts. Replace those on this page?`)) return;
      const addsOwn = this.parts.some((part) => !part.untouched && !entries.has(part));
      for (const [part, entry] of entries) {
        part.entry = entry;
        part.onChange();
      }
      const left = others ? " Its cells that were added in another program are left out, so keep that file." : "";
      const news = `Loaded from ${file.name}.${left}`;
      if (addsOwn) this.showState(news);
      else this.markSaved(news);
    } catch (error) {
      this.showState(error.message);
    } finally {
      input.value = "";
    }
  }
}
