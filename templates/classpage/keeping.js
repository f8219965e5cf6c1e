// Drafts, kept by this browser. Text is stored at once; pictures, which are larger, in a database.

export class Keeping {
  constructor(slot) {
    this.prefix = `orthograde ${slot} `;
  }

  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  // Whether it was stored. A browser may forbid it, or be full.
  set(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  // Calls `action` when another tab changes what is stored under `name`.
  follow(name, action) {
    addEventListener("storage", ({ key, newValue }) => key === this.prefix + name && newValue && action(JSON.parse(newValue)));
  }
}

const pictures = new Map();
const result = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

async function pictureStore(mode) {
  const opening = indexedDB.open("orthograde");
  opening.onupgradeneeded = () => opening.result.createObjectStore("pictures");
  return (await result(opening)).transaction("pictures", mode).objectStore("pictures");
}

// A picture is kept as its `data:` address. Resolves to its id, and whether it outlasts this page.
export async function keepPicture(address) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  pictures.set(id, address);
  const stored = pictureStore("readwrite").then((store) => result(store.put(address, id)));
  return { id, lasts: await stored.then(() => true, () => false) };
}

export async function keptPicture(id) {
  return pictures.get(id) ?? pictureStore("readonly").then((store) => result(store.get(id))).catch(() => undefined);
}

export const addressOf = (blob) =>
  new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result) });
    reader.readAsDataURL(blob);
  });
