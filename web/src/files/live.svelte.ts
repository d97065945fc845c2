import { untrack } from "svelte";
import { deck } from "../lib/state/deck.svelte";

/** Called while a component is set up. Loads again when what `occasion` reads changes, never twice at once. */
export function keepFresh(occasion: () => unknown, load: () => Promise<unknown>): void {
  let running = false;
  let stale = false;

  async function refresh() {
    stale = true;
    if (running) return;
    running = true;
    while (stale) {
      stale = false;
      await load();
    }
    running = false;
  }

  $effect(() => {
    if (deck.online && occasion() !== false) untrack(refresh);
    return () => (stale = false);
  });
}
