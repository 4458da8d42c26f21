// Sorting and search for tables. Every page is complete without this script.
"use strict";

function sortKey(cell) {
  const text = cell.textContent.trim();
  if (!cell.classList.contains("n")) return text;
  return parseFloat(text.replaceAll(",", "").replaceAll("−", "-"));
}

for (const table of document.querySelectorAll("table[data-sortable]")) {
  const headings = [...table.tHead.rows[0].cells];
  const order = new Intl.Collator("en", { numeric: true });
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keyed = [...table.tBodies[0].rows].map((row) => [sortKey(row.cells[column]), row]);
      keyed.sort(([a], [b]) => (typeof a === "string" ? sign * order.compare(a, b) : isNaN(a) - isNaN(b) || sign * (a - b)));
      table.tBodies[0].append(...keyed.map(([, row]) => row));
    });
  });
}

for (const table of document.querySelectorAll("table[data-search]")) {
  const label = document.createElement("label");
  const box = Object.assign(document.createElement("input"), { type: "search" });
  const count = document.createElement("output");
  label.className = "search";
  label.append("Search", box, count);
  table.parentElement.before(label);
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.value = box.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows` : "";
  });
}
