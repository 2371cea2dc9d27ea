import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** Ships what `make wasm` has built. */
const engine: Plugin = {
  name: "engine",
  generateBundle() {
    for (const name of ["orrery.wasm", "wasm_exec.js", "orrery-worker.js"]) {
      const source = readFileSync(new URL(`../../bin/${name}`, import.meta.url));
      this.emitFile({ type: "asset", fileName: `engine/${name}`, source });
    }
  },
};

export default defineConfig({
  plugins: [engine],
  build: {
    lib: { entry: "src/index.ts", formats: ["es"], fileName: "index" },
    minify: false,
    reportCompressedSize: false,
  },
});
