import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // The engine's three files go beside the page.
  publicDir: "../dist/engine",
  preview: { host: "127.0.0.1", port: 4180 },
});
