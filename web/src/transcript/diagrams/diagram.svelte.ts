// A diagram is drawn in a worker, which has no page to touch, and shown as an image, which can run and fetch nothing.
import { colourOf, theme } from "../../lib/state/theme.svelte";
import { Errands } from "../../lib/text/errands";
import type { Drawing, Job, Palette } from "./draw";

const KEPT = 40;
const FAILED = { problem: "it took too long, or could not be loaded." };

const errands = new Errands<Job, Drawing>(
  () => new Worker(new URL("./draw.worker.ts", import.meta.url), { type: "module" }),
);
/** The latest drawings, so that one that comes back into view has its size at once. */
// eslint-disable-next-line svelte/prefer-svelte-reactivity
const kept = new Map<string, Drawing>();

function palette(): Palette {
  return {
    page: colourOf("page"),
    well: colourOf("well"),
    sunken: colourOf("sunken"),
    line: colourOf("line-strong"),
    ink: colourOf("ink"),
    faint: colourOf("ink-faint"),
    series: ["accent", "good", "warn", "code-keyword", "bad", "code-name", "code-number", "ink-faint"].map(colourOf),
  };
}

/** Made while a component is set up. It follows `source`, which is empty where there is nothing to draw. */
export class Diagram {
  #drawing = $state.raw<Drawing>();

  constructor(source: () => string) {
    $effect.pre(() => {
      const text = source();
      if (!text) return void (this.#drawing = undefined);
      const { dark } = theme;
      const key = `${dark} ${text}`;
      if (kept.has(key)) return void (this.#drawing = kept.get(key));
      const wanted = new AbortController();
      void errands.run({ text, dark, palette: palette() }, wanted.signal).then((drawing) => {
        if (drawing) kept.set(key, drawing);
        for (const old of [...kept.keys()].slice(0, -KEPT)) kept.delete(old);
        if (!wanted.signal.aborted) this.#drawing = drawing ?? FAILED;
      });
      return () => wanted.abort();
    });
  }

  get picture() {
    return this.#drawing && "src" in this.#drawing ? this.#drawing : undefined;
  }

  get problem(): string {
    return this.#drawing && "problem" in this.#drawing ? this.#drawing.problem : "";
  }
}
