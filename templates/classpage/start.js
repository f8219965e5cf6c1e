// Asks who the student is, and opens their problems.

import { fitStatements } from "./layout.js";
import { variantOf } from "./lookup.js";
import { Sheet } from "./sheet.js";

const entrance = document.querySelector("[data-entrance]");

// The id is remembered by this tab alone, as the computer may be shared.
function remembered(identifier) {
  const name = `orthograde ${location.pathname}`;
  try {
    if (identifier !== undefined) sessionStorage.setItem(name, identifier);
    return sessionStorage.getItem(name);
  } catch {
    return "";
  }
}

async function enter(identifier) {
  const variant = await variantOf(identifier);
  const say = (textContent) => Object.assign(entrance.querySelector("[data-alert]"), { textContent, hidden: false });
  if (!variant) return say("Nobody in this class has that id or address. Check it, or try the other. If you enrolled late, ask your instructor for a new page.");
  if (entrance.hidden) return;
  entrance.hidden = true;
  remembered(identifier);
  for (const place of document.querySelectorAll("[data-who]")) place.textContent = identifier;
  document.body.classList.remove("outside");
  new Sheet(identifier, variant);
  fitStatements();
  document.getElementById("main").focus({ preventScroll: true });
}

entrance.addEventListener("submit", (event) => {
  event.preventDefault();
  enter(entrance.querySelector("input").value.trim());
});
entrance.querySelector("button").disabled = false;
document.querySelector("[data-leave]").addEventListener("click", () => {
  remembered("");
  location.reload();
});
if (remembered()) enter(remembered());
