import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte()],
  build: {
    outDir: "../src/splashdeck/static",
    emptyOutDir: true,
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    license: { fileName: "assets/licenses.md" },
  },
  // Only a module can load its parts on demand.
  worker: { format: "es" },
  test: { environment: "jsdom" },
});
