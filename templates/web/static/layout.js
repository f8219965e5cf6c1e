// What a style sheet cannot do for a problem's statement.

export function fitStatements() {
  // A keyboard can scroll only what it can reach.
  for (const box of document.querySelectorAll(".display, .data, .prose pre, .prose p, .value")) {
    if (box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
  }
  // Beside the answers, the statement stays in view: all of it if it fits, or else its end.
  for (const stated of document.querySelectorAll(".stated")) {
    new ResizeObserver(() => stated.style.setProperty("--height", `${stated.offsetHeight}px`)).observe(stated);
  }
}
