// Presses a button to start two animations, and steps back to change the screen, in the room of the suite `art`.
// Usage: node animation.js ADDRESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { arrive, join, photograph } from "./player.js";

const PARTS = {
  button: { x: 240, y: 170, width: 160, height: 140 },
  gate: { x: 470, y: 230, width: 160, height: 100 },
  wall: { x: 380, y: 60, width: 40, height: 120 },
};

await withBrowser(async (open) => {
  const player = await arrive(open, process.argv[2], "Ann");
  const { page } = player;
  await join(player);
  const look = async (part) => (await page.screenshot({ clip: PARTS[part] })).toString("base64");
  const hold = async (key, until) => {
    await page.keyboard.down(key);
    await until();
    await page.keyboard.up(key);
  };
  const until = async (holds) => {
    for (let tries = 0; !(await holds()); tries++) {
      assert.ok(tries < 20, `never: ${holds}`);
    }
  };
  await nextFrames(page);
  const [button, gate, wall] = [await look("button"), await look("gate"), await look("wall")];
  await photograph(page, "animation-before");

  await hold("KeyE", () => until(async () => (await look("gate")) !== gate));
  await until(async () => (await look("button")) !== button);
  assert.equal(await look("wall"), wall);
  await photograph(page, "animation-after");

  await hold("KeyS", () => untilText(page, "overlay", /^wrong way$/));
  await page.waitForSelector("#bloom:not([hidden])");
  await page.waitForFunction(() =>
    /brightness\(1\.3/.test(document.getElementById("view").style.filter),
  );
  await photograph(page, "animation-screen");
});
