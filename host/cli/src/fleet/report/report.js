// Sorts and filters the overview's tables, and writes out the row that has been chosen for a name.

/** A cell's `data-value` if it has one, and otherwise its text. */
function valueIn(row, column) {
  const cell = row.cells[column];
  return cell?.dataset.value ?? cell?.textContent.trim() ?? "";
}

function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const isAscending = head.ariaSort !== "ascending";
  for (const other of head.parentElement.cells) {
    other.ariaSort = null;
  }
  head.ariaSort = isAscending ? "ascending" : "descending";
  const compare = (...rows) => {
    const [a, b] = rows.map((row) => valueIn(row, head.cellIndex));
    const order = Number.isNaN(a - b) ? a.localeCompare(b) : a - b;
    return isAscending ? order : -order;
  };
  body.append(...[...body.rows].sort(compare));
}

function filter(text) {
  const words = text.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll("tr[data-words]")) {
    row.hidden = !words.every((word) => row.dataset.words.toLowerCase().includes(word));
  }
}

/** `cells` are pairs of a column and its value. */
function showRow(place, cells) {
  const { game, table, pattern } = place.dataset;
  const words = cells.map(([column, value]) => `'${column}=${value}'`);
  const lines = [["match", pattern], ...cells];
  const [header, row] = [0, 1].map((part) => lines.map((cell) => cell[part]).join("\t"));
  const block = (className, textContent) =>
    Object.assign(document.createElement("pre"), { className, textContent });
  place
    .querySelector("output")
    .replaceChildren(
      block("command", `dotbsp row ${game} ${table} '${pattern}' ${words.join(" ")}`),
      block("row", `${header}\n${row}\n`),
    );
}

/** The choices are written once for a table. Each name's are all but the one that it has now. */
function offerChoices(place) {
  const choices = place.closest("details").querySelector("template");
  const select = choices.content.firstElementChild.cloneNode(true);
  [...select.options].find((option) => option.text === place.dataset.now)?.remove();
  select.addEventListener("change", () => showRow(place, JSON.parse(select.value)));
  place.prepend(select);
}

for (const head of document.querySelectorAll("thead th")) {
  head.tabIndex = 0;
  head.addEventListener("click", () => sortBy(head));
  head.addEventListener("keydown", ({ key }) => key === "Enter" && sortBy(head));
}
document.getElementById("filter").addEventListener("input", ({ target }) => filter(target.value));
for (const place of document.querySelectorAll("td[data-pattern]")) {
  if (place.dataset.cells) {
    showRow(place, JSON.parse(place.dataset.cells));
  } else {
    offerChoices(place);
  }
}
