// Starts Chromium, from CHROMIUM or the PATH, and opens pages that may reach only their own server.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const PATIENCE = 300_000;

export async function withBrowser(work) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim(),
    args: ["--disable-quic", "--enable-unsafe-swiftshader"],
  });
  const faults = [];
  const open = async (
    address,
    width = 1280,
    height = 720,
    until = "#curtain[hidden]",
    file = "",
  ) => {
    const page = await browser.newPage({ viewport: { width, height } });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    page.on("request", (request) => {
      const isOwn = [address, "blob:", "data:"].some((own) => request.url().startsWith(own));
      if (!isOwn) faults.push(`it asked for ${request.url()}`);
    });
    await page.goto(address + file);
    await page.waitForSelector(until, { state: "attached" });
    return page;
  };
  try {
    await work(open);
  } finally {
    await browser.close();
    for (const fault of faults) console.error(fault);
  }
  process.exitCode = faults.length > 0 ? 1 : 0;
}

export async function untilText(page, id, pattern) {
  const holds = ([id, source]) => new RegExp(source).test(document.getElementById(id).textContent);
  try {
    await page.waitForFunction(holds, [id, pattern.source], { polling: 20 });
  } catch (cause) {
    const text = await page.textContent(`#${id}`);
    throw new Error(`#${id} does not match ${pattern}: ${text.slice(-2000)}`, { cause });
  }
}

export function nextFrames(page) {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}
