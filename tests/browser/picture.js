// Saves the 3D view of a page. Arguments: ADDRESS OUT.png IS_PREVIEW

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { untilText, withBrowser } from "./browser.js";

const [address, out, isPreview] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(address, 640, 360);
  await page.evaluate(() => {
    Object.assign(document.getElementById("window").style, { position: "fixed", inset: 0 });
  });
  assert.equal(String(await page.isVisible("#preview")), isPreview);
  await untilText(page, "vitals", /\d/);
  // The view can be read only in the frame in which it was drawn.
  const read = () => document.getElementById("view").toDataURL();
  const url = await page.evaluate(
    `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done((${read})()))))`,
  );
  writeFileSync(out, Buffer.from(url.split(",")[1], "base64"));
});
