// Reads a fleet's report as a file, and follows its links.
// Usage: node report.js FOLDER_ADDRESS MARKUP

import assert from "node:assert/strict";
import { withBrowser } from "./browser.js";

const [folder, markup] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(folder, 1400, 2000, "h1", "report.html");
  const pictures = async () => {
    await page.waitForFunction(() => [...document.images].every((image) => image.complete));
    return page.evaluate(() => [...document.images].map((image) => image.naturalWidth));
  };
  assert.deepEqual(await pictures(), [640, 640]);
  assert((await page.textContent("#missing-classes table")).includes(markup));
  assert((await page.textContent("td.worse")).includes(markup));

  await page.selectOption("#missing-textures select", { label: "wood" });
  await page.click("#missing-textures .row");
  const copied = await page.evaluate(() => getSelection().toString());
  assert.match(copied, /^match\tstand_in\n\?zq\?<\/pre>\twood/);

  await page.click("text=c#&%20");
  assert.equal(await page.textContent("h1"), "default/c#&%20");
  assert((await page.textContent("body")).includes(markup));
  assert.deepEqual(await pictures(), [640]);
  await page.click("text=All maps");
  assert.equal(await page.title(), "dotbsp fleet");
});
