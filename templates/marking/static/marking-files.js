// A student's pictures and files, which load after the page around them.

import { ask } from "./server.js";

export function loadWork(root) {
  root.querySelectorAll("[data-pages]").forEach(loadPages);
  for (const details of root.querySelectorAll("[data-files]")) {
    details.addEventListener("toggle", () => loadFiles(details));
    loadFiles(details);
  }
}

async function loadPages(figure) {
  const reply = await ask(`${figure.dataset.pages}/pages`);
  const caption = figure.querySelector("figcaption");
  caption.firstElementChild.textContent = reply.message ?? "";
  for (let page = 0; page < (reply.pages ?? 0); page += 1) {
    const picture = new Image();
    picture.alt = `The student's picture, page ${page + 1}`;
    picture.onerror = () => (caption.firstElementChild.textContent = "A page did not load. Reload to see it.");
    picture.src = `${figure.dataset.pages}/${page}`;
    caption.before(picture);
  }
}

async function loadFiles(details) {
  if (!details.open || details.dataset.loaded) return;
  details.dataset.loaded = "yes";
  const reply = await ask(details.dataset.files);
  const box = details.lastElementChild;
  if (reply.ok) {
    box.innerHTML = reply.html;
    loadWork(box);
  } else {
    box.textContent = reply.message;
    delete details.dataset.loaded;
  }
}

export function turnPictures(root) {
  for (const picture of root.querySelectorAll(".pages img")) {
    const address = new URL(picture.src);
    address.searchParams.set("turn", (Number(address.searchParams.get("turn")) + 1) % 4);
    picture.src = address;
  }
}
