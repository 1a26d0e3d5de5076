// Building the page's elements. A string only ever becomes a text node, so a map's text stays text.

export type Child = Node | string;

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export function make(tag: string, className: string, ...children: Child[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function button(className: string, text: string, act: () => void): HTMLElement {
  const element = make("button", className, text);
  element.addEventListener("click", act);
  return element;
}

/** A heading over two columns, or nothing if there are no rows. */
export function section(title: string, rows: Child[][][], className = ""): HTMLElement[] {
  const table = make("table", className);
  for (const row of rows) {
    table.append(make("tr", "", ...row.map((cell) => make("td", "", ...cell))));
  }
  return rows.length > 0 ? [make("h3", "", title), table] : [];
}

export function pairs(rows: [string, string][]): Child[][][] {
  return rows.map((row) => row.map((cell) => [cell]));
}

export function write(id: string, text: string): void {
  const element = byId(id);
  if (element.textContent !== text) {
    element.textContent = text;
  }
}
