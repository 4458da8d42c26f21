// Sorting and search for tables. Every page is complete without this script.
"use strict";

// What the reader chose is kept with the page's entry in the history, so Back restores it.
const remembered = (key) => history.state?.[key];
const remember = (key, value) => history.replaceState({ ...history.state, [key]: value }, "");

const alphabetical = new Intl.Collator("en", { numeric: true });

// A number sorts by its stored value. An empty cell comes last either way.
function compareCells(first, second, sign) {
  if (!first.classList.contains("n")) {
    const [a, b] = [first, second].map((cell) => cell.textContent.trim());
    return (a === "–") - (b === "–") || sign * alphabetical.compare(a, b);
  }
  const [a, b] = [first, second].map((cell) => parseFloat(cell.dataset.value));
  return isNaN(a) - isNaN(b) || sign * (a - b);
}

function makeSortable(table, key) {
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  function sort(column, sign) {
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    table.tBodies[0].append(...[...rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], sign)));
    remember(key, [column, sign]);
  }
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => sort(column, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1));
  });
  if (remembered(key)) sort(...remembered(key));
}

// A word matches a whole name: RAD51 is not RAD51B, nor YAL001C YAL001C-A, but 1brs is 1brs.pdb.
// Only if no row has the whole names are parts of names tried, and the count says so.
function patterns(query, whole) {
  return query.split(/[\s,;]+/).filter(Boolean).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(whole ? `(?<![\\p{L}\\p{N}-])${literal}(?![\\p{L}\\p{N}-])` : literal, "iu");
  });
}

function mark(cell, pattern) {
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const found = pattern.exec(walker.currentNode.data);
    if (!found) continue;
    const range = new Range();
    range.setStart(walker.currentNode, found.index);
    range.setEnd(walker.currentNode, found.index + found[0].length);
    return range.surroundContents(document.createElement("mark"));
  }
}

function makeSearchable(table, key) {
  const label = Object.assign(document.createElement("label"), { className: "search" });
  const box = Object.assign(document.createElement("input"), { type: "search", value: remembered(key) ?? "" });
  const count = document.createElement("output");
  label.append("Search", box, count);
  table.parentElement.before(label);
  const columns = [...table.querySelectorAll("th[data-searched]")].map((heading) => heading.cellIndex);
  const rows = [...table.tBodies[0].rows].map((row) => {
    const cells = columns.map((column) => row.cells[column]);
    return { row, cells, text: cells.map((cell) => cell.textContent).join(" ") };
  });
  const matching = (wanted) => rows.filter(({ text }) => wanted.every((pattern) => pattern.test(text)));
  function search() {
    table.querySelectorAll("mark").forEach((old) => old.replaceWith(...old.childNodes));
    table.normalize();
    const whole = matching(patterns(box.value, true)).length > 0;
    const wanted = patterns(box.value, whole);
    const found = new Set(matching(wanted));
    for (const one of rows) one.row.hidden = !found.has(one);
    for (const { cells } of found) cells.forEach((cell) => wanted.forEach((pattern) => mark(cell, pattern)));
    const part = whole || !found.size ? "" : " have this as part of a name; none has it whole";
    count.value = wanted.length ? `${found.size} of ${rows.length} rows${part}` : "";
    // A ranking's table holds only its best rows, so the site's search may know more.
    const lookup = table.querySelector("[data-rank]") && document.querySelector("[data-lookup]").dataset.lookup;
    if (lookup && wanted.length) {
      const href = lookup + encodeURIComponent(box.value);
      count.append(". ", Object.assign(document.createElement("a"), { href, textContent: "Look it up at every rank" }));
    }
    remember(key, box.value);
  }
  box.addEventListener("input", search);
  if (box.value) search();
}

document.querySelectorAll("table[data-sortable]").forEach((table, k) => makeSortable(table, `sort-${k}`));
document.querySelectorAll("table[data-search]").forEach((table, k) => makeSearchable(table, `search-${k}`));

// A listed set's view is drawn by a script, so only a script links to it: from its row, and from its dot on the map.
const viewOf = (rank) => document.querySelector("[data-views]").dataset.views + rank;
for (const label of document.querySelectorAll("[data-rank]")) {
  const link = Object.assign(document.createElement("a"), { href: viewOf(label.dataset.rank) });
  link.append(...label.childNodes);
  label.append(link);
}
for (const title of document.querySelectorAll(".map .dots > title")) {
  title.parentElement.addEventListener("click", () => location.assign(viewOf(parseInt(title.textContent))));
}
