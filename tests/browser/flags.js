// One player answers a menu, shoots a sign, and takes a flag home.
// Usage: node flags.js ADDRESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { colourAt, lopsidedness } from "./pixels.js";
import { arrive, join, photograph, turn } from "./player.js";

const [address] = process.argv.slice(2);

async function isGrey(page) {
  const colour = await colourAt(page, 0.48, 0.46);
  return Math.max(...colour) - Math.min(...colour) < 8;
}

await withBrowser(async (open) => {
  const player = await arrive(open, address, "<b>Ann</b>");
  const { page } = player;
  await join(player);
  await untilText(page, "menu", /Pick a side.*Red.*Blue/);
  await untilText(page, "weapons", /Pistol3 \+ 4/);
  assert.equal(await page.textContent("#labels"), "");
  await photograph(page, "menu");
  await page.keyboard.press("Digit1");
  await untilText(page, "identity", /<b>Ann<\/b>You are red/);
  await untilText(page, "labels", /Flag/);
  assert.equal(await page.textContent("#menu"), "");
  assert.match(await page.textContent("#counters"), /Captures0 of 3/);

  await photograph(page, "flag");
  const [[cloth], [wall]] = [await colourAt(page, 0.48, 0.5), await colourAt(page, 0.58, 0.5)];
  assert(cloth > wall + 40, `${cloth} ${wall}`);
  // The room's halves mirror each other, but for the pistol in hand.
  assert((await lopsidedness(page, [0.25, 0.8, 0.45, 1])) > 10);
  assert((await lopsidedness(page, [0.25, 0.1, 0.45, 0.3])) < 5);

  // The shot presses the sign, which then shows another frame of its texture.
  await turn(player, -18, 0);
  assert(await isGrey(page));
  await page.mouse.down();
  await page.mouse.up();
  await untilText(page, "weapons", /Pistol[0-2] /);
  for (let frame = 0; await isGrey(page); frame += 1) assert(frame < 300);
  await photograph(page, "shot");
  await turn(player, 18, 0);

  await page.keyboard.down("KeyW");
  await untilText(page, "feed", /<b>Ann<\/b> brought the flag home/);
  await page.keyboard.up("KeyW");
  await nextFrames(page);
  assert.match(await page.textContent("#counters"), /Captures1 of 3/);
});
