// Plays a route's keys and mouse moves into the page, and steps the paused authority once after each tick's.
// Usage: node replay.js ADDRESS HANDS.json

import { readFileSync } from "node:fs";
import { untilText, withBrowser } from "./browser.js";

const [address, file] = process.argv.slice(2);
const ticks = JSON.parse(readFileSync(file));

await withBrowser(async (open) => {
  const page = await open(address, 320, 200);
  // Each input waits for a frame, and no picture is looked at here. Drawn in software, they would take minutes.
  await page.evaluate(() => {
    const calls = [
      "drawArrays",
      "drawElements",
      "drawArraysInstanced",
      "drawElementsInstanced",
      "clear",
    ];
    for (const name of calls) WebGL2RenderingContext.prototype[name] = () => {};
  });
  const { keyboard, mouse } = page;
  let [x, y, held] = [160, 100, []];
  await mouse.click(x, y);
  await page.waitForFunction(() => document.pointerLockElement);

  for (const [tick, [keys, moves]] of ticks.entries()) {
    for (const [right, down] of moves) {
      [x, y] = [x + right, y + down];
      await mouse.move(x, y);
    }
    for (const key of held.filter((key) => !keys.includes(key))) {
      await (key === "left" ? mouse.up() : keyboard.up(key));
    }
    for (const key of keys.filter((key) => !held.includes(key))) {
      await (key === "left" ? mouse.down() : keyboard.down(key));
    }
    held = keys;
    await keyboard.press("Period");
    if (tick + 1 < ticks.length) {
      await untilText(page, "clock", new RegExp(`tick ${tick + 1}$`));
    }
  }
  await untilText(page, "headline", /The server has gone/);
});
