import { untrack } from "svelte";
import { deck } from "./deck.svelte";
import { Latest } from "./latest.svelte";

/** An answer that is kept current. Made while a component is set up. */
export class Live<T> extends Latest<T | null> {
  /** It asks again on each new connection, and whenever `occasion` gives another value, unless that is false. */
  constructor(
    occasion: () => unknown,
    private readonly ask: () => Promise<T>,
  ) {
    super();
    const now = $derived(deck.online && occasion());
    $effect(() => {
      if (now !== false) void untrack(this.refresh);
    });
  }

  refresh = (): Promise<void> => this.follow(() => this.#answer());

  async #answer(): Promise<T | null> {
    try {
      return await this.ask();
    } catch (error) {
      // A lost connection has a banner of its own, and the last answer is still worth reading.
      if (deck.online) throw error;
      return this.value;
    }
  }
}
