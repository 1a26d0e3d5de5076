// Follows links in a paused room where a texture toggle has the name `func_brush`, which is also
// the class of the sign that it toggles.
// Usage: node inspector.js ADDRESS

import assert from "node:assert/strict";
import { untilText, withBrowser } from "./browser.js";

const [address] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(address, 800, 480);
  const find = async (name, pattern) => {
    await page.fill("#find", name);
    await page.press("#find", "Enter");
    await untilText(page, "inspector", pattern);
    return page.textContent("#inspector");
  };

  assert.match(await find("start", /logic_auto, run by/), /Inputs fromFireUser1start/);
  await page.click("#inspector button >> text=func_brush");
  await untilText(page, "inspector", /env_texturetoggle, run by.*Inputs fromSetTextureIndexstart/);
  await page.click("#inspector button >> text=start");
  await untilText(page, "inspector", /logic_auto, run by/);
  await find("nobody", /Nothing in the running map/);

  assert.doesNotMatch(await find("sign", /func_brush, run by/), /Inputs from|frame/);
  await page.keyboard.press("KeyP");
  await untilText(page, "inspector", /frame3/);

  // A page that joins later gets the frame in its snapshot.
  const late = await open(address, 800, 480);
  await late.fill("#find", "sign");
  await late.press("#find", "Enter");
  await untilText(late, "inspector", /frame3/);
});
