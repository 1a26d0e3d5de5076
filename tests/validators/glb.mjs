// Runs Khronos's validator on each glb named, and exits with 1 if any has an error.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import validator from "gltf-validator";

/** @param {string} path */
async function errorsIn(path) {
  const report = await validator.validateBytes(await readFile(path), {
    maxIssues: 0,
    /** @param {string} uri */
    externalResourceFunction: (uri) =>
      readFile(join(dirname(path), decodeURIComponent(uri))),
  });
  return report.issues.messages.filter((issue) => issue.severity === 0);
}

const paths = process.argv.slice(2);
let count = 0;
for (const path of paths) {
  for (const error of await errorsIn(path)) {
    console.error(`${path}: ${error.pointer}: ${error.message}`);
    count += 1;
  }
}
console.log(`${paths.length} files, ${count} errors`);
process.exitCode = count > 0 ? 1 : 0;
