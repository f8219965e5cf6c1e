for (const table of document.querySelectorAll("table.sortable")) {
  const heads = [...table.tHead.rows[0].cells];
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((each) => each.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = (one, other) => {
        const [a, b] = [one.cells[column], other.cells[column]];
        return "value" in a.dataset
          ? a.dataset.value - b.dataset.value
          : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
      };
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((one, other) => sign * compare(one, other)));
    });
  });
}
