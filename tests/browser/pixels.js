// Reads what a page has drawn in its 3D view. Places go from 0 to 1.

/** The colours of a part of the view, scaled down to a grid, as rows of `[red, green, blue]`. */
export function cellsOf(page, [left, top, right, bottom], columns, rows) {
  const read = ([left, top, right, bottom], columns, rows) => {
    const view = document.getElementById("view");
    const copy = new OffscreenCanvas(columns, rows).getContext("2d");
    copy.imageSmoothingQuality = "high";
    const [width, height] = [(right - left) * view.width, (bottom - top) * view.height];
    copy.drawImage(view, left * view.width, top * view.height, width, height, 0, 0, columns, rows);
    const cell = (x, y) => [...copy.getImageData(x, y, 1, 1).data].slice(0, 3);
    return Array.from({ length: rows }, (_, y) =>
      Array.from({ length: columns }, (_, x) => cell(x, y)),
    );
  };
  // The view can be read only in the frame in which it was drawn.
  const given = JSON.stringify([[left, top, right, bottom], columns, rows]);
  return page.evaluate(
    `new Promise((done) => requestAnimationFrame(() => done((${read})(...${given}))))`,
  );
}

/** The mean colour around a place. */
export async function colourAt(page, across, down) {
  const part = [across - 0.005, down - 0.01, across + 0.005, down + 0.01];
  return (await cellsOf(page, part, 1, 1))[0][0];
}

/** How far a part of the view is from its mirror image on the other side, as a mean in levels of one channel. */
export async function lopsidedness(page, [left, top, right, bottom]) {
  const part = await cellsOf(page, [left, top, right, bottom], 6, 8);
  const opposite = await cellsOf(page, [1 - right, top, 1 - left, bottom], 6, 8);
  const mirrored = opposite.flatMap((row) => row.toReversed()).flat();
  const gaps = part.flat(2).map((level, at) => Math.abs(level - mirrored[at]));
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}
