// What a designer's page does in a small window, when its server hangs, and when it loses its 3D view.
// Usage: node mishaps.js ADDRESS SERVER_PROCESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { photograph } from "./player.js";

const [address, server] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(address, 900, 480);
  for (const width of [1024, 900]) {
    await page.setViewportSize({ width, height: 480 });
    await nextFrames(page);
    const cutOff = await page.$$eval("#credit, header button, header input", (all) =>
      all
        .filter((element) => {
          const { left, right, width } = element.getBoundingClientRect();
          return left < 0 || right > innerWidth || width === 0 || element.scrollWidth > width + 1;
        })
        .map((element) => element.id),
    );
    assert.deepEqual(cutOff, [], `${width}`);
  }
  await photograph(page, "narrow");

  await page.focus("#pause");
  await page.keyboard.press("Enter");
  await untilText(page, "situation", /Paused/);
  assert(await page.isHidden("#say"));
  await page.click("#pause");
  await untilText(page, "situation", /^$/);

  process.kill(Number(server), "SIGSTOP");
  try {
    await untilText(page, "situation", /The server is not answering/);
    const clock = await page.textContent("#clock");
    await page.waitForTimeout(500);
    await nextFrames(page);
    assert.equal(await page.textContent("#clock"), clock);
    await photograph(page, "hung");
  } finally {
    process.kill(Number(server), "SIGCONT");
  }
  await untilText(page, "situation", /^$/);

  await page.$eval("#view", (view) =>
    view.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
  );
  await untilText(page, "headline", /The browser has stopped the 3D view/);
  assert(await page.isVisible("#curtain"));
});
