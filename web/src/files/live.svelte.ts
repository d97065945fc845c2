import { untrack } from "svelte";
import { deck } from "../lib/state/deck.svelte";
import { Latest } from "../lib/state/latest.svelte";

/** Called while a component is set up. Asks again whenever what `occasion` reads changes, unless it gives false. */
export function keptFresh<T>(occasion: () => unknown, ask: () => Promise<T>): Latest<T> {
  const latest = new Latest<T>();
  $effect(() => {
    if (deck.online && occasion() !== false) untrack(() => latest.follow(ask));
  });
  return latest;
}
