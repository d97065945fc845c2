// What outlives the parts of a transcript, which come and go as the reader scrolls.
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

const readings = new WeakMap<Desk, Reading>();
const apart = new Reading();

/** Outside a session's screen, as in the gallery, it has no desk. */
export function useReading(): Reading {
  try {
    const desk = useDesk();
    if (!readings.has(desk)) readings.set(desk, new Reading(desk));
    return readings.get(desk) as Reading;
  } catch {
    return apart;
  }
}
