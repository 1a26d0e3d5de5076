// Uses each of the page's tools on a paused room in which the player faces a button.
// Usage: node designer.js ADDRESS MARKUP SERVER_PROCESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { colourAt } from "./pixels.js";

const [address, markup, server] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(address, 800, 480);
  const text = (id) => page.textContent(`#${id}`);
  const press = async (key) => {
    await page.keyboard.press(key);
    await nextFrames(page);
  };
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function () {
      window.hasSounded = true;
      start.call(this);
    };
  });
  assert.match(await text("help"), /WASD/);

  for (const [key, across] of [
    ["Digit1", 0.3],
    ["Digit2", 0.7],
    ["Digit4", 0.7],
  ]) {
    const before = await colourAt(page, across, 0.45);
    await press(key);
    assert.notDeepEqual(await colourAt(page, across, 0.45), before, key);
    await press(key);
    assert.deepEqual(await colourAt(page, across, 0.45), before, key);
  }

  const [, green] = await colourAt(page, 0.5, 0.5);
  for (const key of ["KeyL", "KeyQ", "KeyE", "Period", "Period"]) await press(key);
  await untilText(page, "clock", /tick 2$/);
  await untilText(page, "log", /OnPressed → note.Display/);
  await untilText(page, "inspector", /func_button.min_use_angle/);
  const [red, greenNow] = await colourAt(page, 0.5, 0.5);
  // Its highlight stays white.
  assert(green > 30 && red > 30 && greenNow < green / 6, `${green} ${red} ${greenNow}`);
  for (const id of ["texts", "said", "log", "inspector"]) {
    assert((await text(id)).includes(markup), id);
  }
  assert.equal(await page.locator("img").count(), 0);

  await page.click("#inspector >> text=console");
  await untilText(page, "inspector", /point_servercommand/);
  await page.fill("#find", "HUM");
  await page.press("#find", "Enter");
  await untilText(page, "inspector", /ambient_generic/);

  // From behind, the other tab's body hides the button.
  const other = await open(address, 320, 200);
  await other.keyboard.press("Enter");
  await other.keyboard.type("hello\n");
  await untilText(page, "said", /Player 2: hello/);
  await press("KeyF");
  // The page lets go of the key itself, or a slow machine would fly on through the wall.
  await page.evaluate(() => {
    const where = document.getElementById("where");
    const stop = () => {
      if (/^-\d{3}/.test(where.textContent)) {
        dispatchEvent(new KeyboardEvent("keyup", { code: "KeyS" }));
      }
    };
    new MutationObserver(stop).observe(where, { childList: true, characterData: true });
  });
  await page.keyboard.down("KeyS");
  await untilText(page, "where", /^-\d{3}/);
  await page.keyboard.up("KeyS");
  await untilText(page, "labels", /Player 2/);

  await press("KeyP");
  await page.waitForFunction(() => window.hasSounded);
  await press("KeyN");
  await untilText(other, "clock", /round 2/);
  process.kill(Number(server));
  await untilText(page, "headline", /The server has gone/);
  assert(await page.isVisible("#curtain"));
});
