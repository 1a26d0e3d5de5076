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
  onClick(element, act);
  return element;
}

/** A button that kept the focus after a click of the mouse would be pressed again by Space, which jumps. */
export function onClick(element: HTMLElement, act: () => void): void {
  element.addEventListener("click", ({ detail }) => {
    if (detail > 0) {
      element.blur();
    }
    act();
  });
}

/** `colour` is in bytes. */
export function coloured(element: HTMLElement, colour: number[] | undefined): HTMLElement {
  element.style.color = colour ? `rgb(${colour.slice(0, 3).join(" ")})` : "";
  return element;
}

const filledFrom = new Map<string, string>();

/** Gives an element new children, unless `data`, which they are built from, is as it was. */
export function fill(id: string, data: unknown, build: () => Child[]): void {
  const text = JSON.stringify([data]);
  if (filledFrom.get(id) !== text) {
    filledFrom.set(id, text);
    byId(id).replaceChildren(...build());
  }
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
