import { untrack } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { deck } from "../lib/state/deck.svelte";
import { Live } from "../lib/state/live.svelte";

/**
 * Called while a component is set up. Tells whether a file of some name lies at the top of a session's folder.
 * The folder is listed only once that has been asked, and again whenever `revision` changes.
 */
export function topFiles(id: () => string, revision: () => number): (name: string) => boolean {
  const names = new SvelteSet<string>();
  let asked = $state(false);

  async function list() {
    const { entries } = await deck.call("files/list", { id: id(), path: "" });
    const present = entries.filter(({ folder }) => !folder).map(({ name }) => name);
    for (const name of names) if (!present.includes(name)) names.delete(name);
    for (const name of present) names.add(name);
  }

  new Live(() => asked && revision(), list);
  return (name) => {
    // It is asked while text is drawn, when no state may change.
    if (!untrack(() => asked)) queueMicrotask(() => (asked = true));
    return names.has(name);
  };
}
