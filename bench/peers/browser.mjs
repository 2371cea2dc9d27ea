// Times the browser build: node browser.mjs FOLDER REQUEST, after make wasm has filled FOLDER.
// It prints the last answer, with the best time of a whole call in place of its seconds.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { runInThisContext } from "node:vm";

const [folder, request] = process.argv.slice(2);
runInThisContext(readFileSync(resolve(folder, "wasm_exec.js"), "utf8"));

const go = new Go();
go.run(new WebAssembly.Instance(new WebAssembly.Module(readFileSync(resolve(folder, "orrery.wasm"))), go.importObject));

let answer;
let seconds = Number.POSITIVE_INFINITY;
for (let round = 0; round < 4; round++) {
  const began = performance.now();
  answer = JSON.parse(globalThis.orrery.run(request));
  seconds = Math.min(seconds, (performance.now() - began) / 1000);
}
console.log(JSON.stringify({ ...answer, seconds }));
process.exit();
