// The pictures of a written answer.

const LONGEST_SIDE = 2000; // pixels, which keeps a page of handwriting legible
const SMALL_ENOUGH = 2 ** 19; // bytes

// A phone's photograph becomes smaller, and loses its record of where it was taken.
async function shrunk(file) {
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file));
  const image = Object.assign(new Image(), { src: reader.result });
  await image.decode();
  const scale = Math.min(LONGEST_SIDE / Math.max(image.width, image.height), 1);
  if (file.type === "image/png" && scale === 1 && file.size < SMALL_ENOUGH) return file;
  const size = { width: Math.ceil(scale * image.width), height: Math.ceil(scale * image.height) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
  pen.fillRect(0, 0, size.width, size.height);
  pen.drawImage(image, 0, 0, size.width, size.height);
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject()), "image/jpeg", 0.85));
}

export class Pictures {
  constructor(list, part) {
    this.list = list;
    this.part = part;
    this.ids = list.dataset.pictures.split(" ").filter(Boolean);
    part.text.addEventListener("paste", (event) => {
      const { files, types } = event.clipboardData;
      if (files.length && !types.includes("text/plain")) this.add([...files]);
    });
  }

  get ids() {
    return [...this.list.children].map((item) => item.dataset.id);
  }

  set ids(ids) {
    this.list.replaceChildren(...ids.map((id, place) => this.item(id, place + 1)));
  }

  item(id, number) {
    const item = document.createElement("li");
    item.dataset.id = id;
    const image = item.appendChild(Object.assign(new Image(), { alt: `Your picture ${number}` }));
    // The form may still be under construction.
    queueMicrotask(async () => (image.src = await this.part.form.pictureAddress(id)));
    const label = { type: "button", className: "link", textContent: "Remove", ariaLabel: `Remove picture ${number}` };
    item.appendChild(Object.assign(document.createElement("button"), label)).addEventListener("click", () => {
      this.ids = this.ids.filter((other) => other !== id);
      this.part.onChange();
      this.part.focus();
    });
    return item;
  }

  add(files) {
    this.adding = Promise.resolve(this.adding).then(async () => {
      for (const file of files) {
        const refusal = await this.addOne(file);
        if (refusal) return this.part.form.warn(`${file.name} was not added. ${refusal}`);
      }
    });
  }

  async addOne(file) {
    const most = Number(this.list.dataset.most);
    if (this.ids.length >= most) return `An answer holds at most ${most} pictures.`;
    const blob = await shrunk(file).catch(() => null);
    if (!blob) return "This browser cannot show it as a picture. Use a JPEG or PNG file, or a screenshot.";
    const reply = await this.part.form.keepPicture(blob);
    if (!reply.ok) return reply.message;
    this.ids = [...new Set([...this.ids, reply.id])];
    this.part.onChange();
  }
}
