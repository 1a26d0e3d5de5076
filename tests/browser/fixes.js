// Takes a row of each kind from a fleet's report, by command or by pasting, and reads the next report.
// Usage: node fixes.js FOLDER DOTBSP

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { withBrowser } from "./browser.js";
import { photograph } from "./player.js";

const [folder, dotbsp] = process.argv.slice(2);
const env = { ...process.env, PATH: `${dirname(dotbsp)}:${process.env.PATH}` };
const run = (line) => execFileSync("sh", ["-c", line], { cwd: folder, env });
const ROWS = [
  ["textures", "zq/zq", "tile"],
  ["models", "models/zq's.mdl", "barrel"],
  ["sounds", "zq/a.wav", "bell"],
  ["classes", "game_text_zq"],
  ["glass_opaque", "glass/pane"],
];

await withBrowser(async (open) => {
  const address = `file://${join(folder, "out")}/`;
  const page = await open(address, 1400, 900, "h1", "report.html");
  const maps = () => page.locator("#game-default + div tbody tr:visible .name").allTextContents();
  assert.deepEqual(await maps(), ["b", "a"], "the worst comes first");
  await page.click("#game-default + div th >> text=map");
  assert.deepEqual(await maps(), ["a", "b"]);
  await page.fill("#filter", "unstart");
  assert.deepEqual(await maps(), ["b"]);
  await page.fill("#filter", "");

  for (const [kind, name, choice] of ROWS) {
    await page.evaluate(
      (id) => Object.assign(document.getElementById(id), { open: true }).id,
      `missing-${kind}`,
    );
    for (const game of ["default", "other"]) {
      const line = page.locator(`#missing-${kind} tr`, { hasText: name });
      const place = line.locator(`td[data-game=${game}]`);
      if (choice) {
        await place.locator("select").selectOption({ label: choice });
      }
      if (game === "default") {
        run(await place.locator(".command").textContent());
      } else {
        const rules = join(folder, "games/other/rules");
        const table = await place.getAttribute("data-table");
        mkdirSync(rules, { recursive: true });
        appendFileSync(join(rules, `${table}.tsv`), await place.locator(".row").textContent());
      }
    }
  }
  await photograph(page, "report");
  await page.setViewportSize({ width: 360, height: 700 });
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  assert.ok(await fits(), "the overview is wider than a phone");

  run("dotbsp fleet --out out --pictures");
  for (const map of ["default/a", "other/c"]) {
    await page.goto(`${address}_report/${map}.html`);
    const text = await page.textContent("body");
    for (const [kind, name] of ROWS) {
      assert.ok(text.includes(`fixed in ${kind}: ${name}`), `${map}: ${kind}`);
    }
    assert.ok(await fits(), "a map's page is wider than a phone");
  }
});
