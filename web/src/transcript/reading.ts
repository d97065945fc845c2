// What outlives the parts of a transcript, which come and go as the reader scrolls.
import { createContext } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { useDesk, type Desk } from "../session/desk.svelte";

export class Reading {
  /** The names of the parts that the user has unfolded. */
  readonly #opened = new SvelteSet<string>();
  /** The heights of parts that are no longer drawn. */
  readonly heights = new Map<string, number>();

  constructor(readonly desk?: Desk) {}

  isOpen(name: string): boolean {
    return this.#opened.has(name);
  }

  toggle(name: string): void {
    if (!this.#opened.delete(name)) this.#opened.add(name);
  }
}

const [getReading, setReading, hasReading] = createContext<Reading>();
export { setReading };

/** Outside a transcript, as in the review, a part remembers for itself. In the gallery it has no desk either. */
export function useReading(): Reading {
  if (hasReading()) return getReading();
  try {
    return new Reading(useDesk());
  } catch {
    return new Reading();
  }
}
