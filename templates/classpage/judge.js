// Asks the Python in this page, as a served page asks its server. See grader/classpage/inside.py.

const FAILED = "The checker failed; a newer browser may run it. You can still type and save your answers.";

// The judge's files end the page, so it may still be arriving.
const python = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
}).then(() => {
  const holders = [...document.querySelectorAll("[data-runtime]")];
  const files = Object.fromEntries(holders.map((holder) => [holder.dataset.runtime, holder.textContent]));
  for (const holder of holders) holder.remove();
  return startPython(files);
});

export class Judge {
  // `problems` is the student's problems.json.
  constructor(problems) {
    this.problems = problems;
  }

  async ask(action, fields) {
    const request = JSON.stringify({ action, problems: this.problems, ...fields });
    try {
      return JSON.parse(await (await python).call(request));
    } catch ({ message }) {
      const cause = message.trim().split("\n").pop();
      return { ok: false, message: cause === "stopped" ? "Your code was stopped." : `${FAILED} (${cause})` };
    }
  }

  async prepareForCode() {
    (await python).prepare();
  }

  async stop() {
    (await python).stop();
  }
}
