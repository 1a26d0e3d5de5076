// One player looks at another, who is a pack's character in a blue room.

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { cellsOf } from "./pixels.js";
import { photograph } from "./player.js";

/** The width and the height of what is not blue, in cells, and the colours of all cells. */
async function figure(page) {
  const cells = await cellsOf(page, [0, 0, 1, 1], 128, 72);
  const places = cells.flatMap((row, y) =>
    row.flatMap(([red, , blue], x) => (red > blue ? [[x, y]] : [])),
  );
  const span = (axis) => new Set(places.map((place) => place[axis])).size;
  return { width: span(0), height: span(1), colours: JSON.stringify(cells) };
}

await withBrowser(async (open) => {
  const page = await open(process.argv[2], 640, 360);
  await untilText(page, "vitals", /\d/);
  await open(process.argv[2], 320, 240);
  await page.bringToFront();
  await page.waitForFunction(() => document.getElementById("labels").textContent);
  await nextFrames(page);
  await photograph(page, "character");

  // In its bind pose, its arms are as wide as it is tall.
  const first = await figure(page);
  assert.ok(first.height > 2 * first.width, `${first.width} by ${first.height}`);
  let moves = false;
  for (let frame = 0; frame < 200 && !moves; frame++) {
    moves = (await figure(page)).colours !== first.colours;
  }
  assert.ok(moves, "it stands stock-still");
});
