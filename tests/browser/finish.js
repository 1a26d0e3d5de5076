// Copies the row that makes the player's place the finish, and writes what the clipboard holds.
// Usage: node finish.js ADDRESS FILE [SCREENSHOT]

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { untilText, withBrowser } from "./browser.js";

const [address, file, screenshot] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(address, 1280, 600);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.keyboard.press("KeyB");
  await untilText(page, "row", /Copied/);
  assert.match(await page.textContent("#row"), /games\/g2gfast\/maps\/m\.json/);
  writeFileSync(file, await page.evaluate(() => navigator.clipboard.readText()));
  if (screenshot) await page.screenshot({ path: screenshot });

  await page.click("#row >> text=Close");
  assert(await page.isHidden("#row"));
});
