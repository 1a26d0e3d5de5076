// One page joins bots, reads what to do, and runs and attacks until a round has ended by play.
// Usage: node against-bots.js ADDRESS GAME OBJECTIVE RESULT
// RESULT is matched against the banner and then the scoreboard.

import assert from "node:assert/strict";
import { untilText, withBrowser } from "./browser.js";
import { arrive, join, photograph } from "./player.js";

const [address, game, objective, result] = process.argv.slice(2);

function showsResult(source) {
  const texts = ["banners", "scores"].map((id) => document.getElementById(id).textContent);
  return new RegExp(source).test(texts.join(" ")) && texts[1];
}

await withBrowser(async (open) => {
  const player = await arrive(open, address, "Ann");
  const { page } = player;
  await join(player);
  await untilText(page, "objective", new RegExp(objective));
  await untilText(page, "identity", /You are/);
  await untilText(page, "clocks", /\d:\d\d/);
  await photograph(page, `${game}-play`);

  await page.keyboard.down("KeyW");
  await page.mouse.down();
  const shown = await page.waitForFunction(showsResult, result, { polling: 20 });
  assert.match(await shown.jsonValue(), /(?=.*Ann)(?=.*Bot 1)(?=.*Bot 2)/);
  await photograph(page, `${game}-over`);
});
