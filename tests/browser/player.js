// A player at a page of `serve --play`.

import { join as joinPaths } from "node:path";
import { nextFrames } from "./browser.js";

const COUNTS_PER_DEGREE = 8;

/** Opens the page, which then waits for `join`. `sent` gathers each packet, a character for a byte. */
export async function arrive(open, address, name) {
  const page = await open(address, 800, 480, "#join:not([hidden])");
  const player = { page, name, sent: [], mouse: [400, 240] };
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => player.sent.push(payload.toString("latin1"))),
  );
  await page.fill("#join-name", name);
  return player;
}

export async function join({ page, mouse }) {
  await page.mouse.move(...mouse);
  await page.press("#join-name", "Enter");
  await page.waitForSelector("#curtain[hidden]", { state: "attached" });
  await page.waitForFunction(() => document.pointerLockElement);
}

export async function turn({ page, mouse }, degreesRight, degreesDown) {
  mouse[0] += degreesRight * COUNTS_PER_DEGREE;
  mouse[1] += degreesDown * COUNTS_PER_DEGREE;
  await page.mouse.move(...mouse);
  await nextFrames(page);
}

export function wasSent({ sent }, pattern) {
  return sent.some((packet) => pattern.test(packet));
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({
      path: joinPaths(process.env.SCREENSHOTS, `${name}.png`),
    });
  }
}
