// Checks JSON files against a schema, and exits with 1 if any breaks it.
// Usage: node schema.mjs SCHEMA FILE...
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const [schema, ...paths] = process.argv.slice(2);
const read = (path) => JSON.parse(readFileSync(path));
const holds = new Ajv({ validateFormats: false }).compile(read(schema));
let count = 0;
for (const path of paths) {
  for (const error of holds(read(path)) ? [] : holds.errors) {
    console.error(`${path}: ${error.instancePath} ${error.message}`);
    count += 1;
  }
}
console.log(`${paths.length} files, ${count} errors`);
process.exitCode = count > 0 ? 1 : 0;
