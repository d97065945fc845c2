import { svelte } from "@sveltejs/vite-plugin-svelte";
import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vitest/config";

const IN_WORKERS = ["elkjs/LICENSE.md", "highlight.js/LICENSE", "mermaid/LICENSE", "mermaid/THIRD_PARTY_NOTICES"];

/** Vite's list of licences leaves out what only workers use. */
const workerLicences: Plugin = {
  name: "worker-licences",
  generateBundle() {
    const texts = IN_WORKERS.map((file) => `## ${file}\n\n${readFileSync(`node_modules/${file}`, "utf8")}`);
    this.emitFile({ type: "asset", fileName: "assets/worker-licenses.md", source: texts.join("\n") });
  },
};

/** Keeps a large table out of the first load. The build fails if markdown-it comes to want more of that package. */
const browsersEntities: Plugin = {
  name: "browsers-entities",
  enforce: "pre",
  resolveId(source, importer) {
    if (source === "entities" && importer?.includes("/markdown-it/")) return this.resolve("/src/lib/text/entities.ts");
  },
};

export default defineConfig({
  plugins: [svelte(), workerLicences, browsersEntities],
  build: {
    outDir: "../src/splashdeck/static",
    emptyOutDir: true,
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    license: { fileName: "assets/licenses.md" },
  },
  // Only a module can load its parts on demand.
  worker: { format: "es" },
  // Each file gets a context of its own, and jsdom is loaded once and not for each.
  test: { environment: "jsdom", pool: "vmThreads", testTimeout: 60_000 },
});
