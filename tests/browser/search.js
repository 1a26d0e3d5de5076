// Searches, follows the log and restarts, in the room of the suite `inspector`.
// Usage: node search.js ADDRESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { photograph } from "./player.js";

await withBrowser(async (open) => {
  const page = await open(process.argv[2], 1000, 600);
  const find = async (text, pattern) => {
    await page.fill("#find", text);
    await page.press("#find", "Enter");
    await untilText(page, "inspector", pattern);
  };
  const press = (text) => page.click(`#inspector button >> text=${text}`);
  const cameraX = async () => Number((await page.textContent("#where")).split(" ")[0]);

  // The log follows on after another panel has taken half of its room.
  await page.keyboard.press("KeyL");
  await page.waitForFunction(() => document.getElementById("log").children.length > 60);
  await find("10_bo", /trap10_boom.*logic_relay, run by/);
  await nextFrames(page);
  const gap = (log) => log.scrollHeight - log.scrollTop - log.clientHeight;
  assert.ok((await page.locator("#log").evaluate(gap)) < 24, "the log has stopped following");

  // An unnamed sender is the one that sent, from the panel and from the log.
  await press("logic_timer");
  await untilText(page, "inspector", /\[22, 0, 50\]/);
  await press("Close");
  await page
    .locator("#log")
    .evaluate((log) =>
      [...log.querySelectorAll("button")]
        .findLast((it) => it.textContent === "logic_timer")
        .click(),
    );
  await untilText(page, "inspector", /\[22, 0, 50\]/);

  await find("logic_timer", /1 of 2 found.*\[11, 0, 50\]/);
  await press("Next");
  await untilText(page, "inspector", /2 of 2 found.*\[22, 0, 50\]/);
  await find("fresh", /fresh_name/);
  await find("player 1", /player.*State/);
  await find("later", /later_crate.*not spawned it yet/);
  await press("Fly there");
  await nextFrames(page);
  assert.ok((await cameraX()) < -200);
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");

  await find("trap10", /trap10_boom.*enabled.*Inputs from/);
  await page.keyboard.press("KeyN");
  await untilText(
    page,
    "log",
    /restart: round 2.*console\.Command\(say hello\).*chat .*Player 1: died killer=hurt/,
  );
  await untilText(page, "inspector", /trap10_boom.*enabled.*Inputs from/);
  assert.doesNotMatch(await page.textContent("#inspector"), /removed/);
  await press("Fly there");
  await nextFrames(page);
  assert.ok((await cameraX()) > 100);

  await page.keyboard.press("Digit2");
  await untilText(page, "legend", /blocks players/);
  await photograph(page, "inspector");
});
