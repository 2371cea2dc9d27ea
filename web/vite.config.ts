import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Go embeds dist, which must never be empty, and a build begins by emptying it. */
const keepFolder: Plugin = {
  name: "keep-folder",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: ".keep", source: "" });
  },
};

export default defineConfig({
  base: "./",
  plugins: [react(), keepFolder],
  build: {
    // The server's content policy allows no font as a data URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
  },
  // `npm run dev` takes its engine from a running `orrery studio`.
  server: { proxy: { "^/live\\?": { target: "ws://127.0.0.1:4173", ws: true } } },
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.{ts,tsx}"] } },
      {
        test: {
          name: "browser",
          include: ["test/**/*.test.ts"],
          fileParallelism: false,
          testTimeout: 90_000,
          hookTimeout: 90_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
