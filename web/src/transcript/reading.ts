// What outlives the parts of a transcript, which come and go as the reader scrolls.
import { createContext } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { pageOf } from "../lib/state/transcript";
import { useDesk, type Desk } from "../session/desk.svelte";
import { groupOf } from "./spans";

/** A prompt to go back to, or the mark of a rewind to undo. */
export interface Target {
  entry: number;
  undo: boolean;
}

export class Reading {
  /** The names of the parts that the user has unfolded. */
  readonly #opened = new SvelteSet<string>();
  /** The heights of parts that are no longer drawn. */
  readonly heights = new Map<string, number>();

  /** Only a session's own transcript can `rewind`. */
  constructor(
    readonly desk?: Desk,
    readonly rewind?: (target: Target) => void,
  ) {}

  isOpen(name: string): boolean {
    return this.#opened.has(name);
  }

  /** Whether a part, by its name, holds or is in the entry that the address points at. */
  isSought(name: string): boolean {
    const id = this.desk?.layout.sought?.entry;
    if (!id) return false;
    const holders = [`page ${pageOf(id)}`, `group ${groupOf(id)}`];
    return holders.includes(name) || name.startsWith(`reply ${id}/`) || name.startsWith(`thought ${id}/`);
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
