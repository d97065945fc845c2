import type { AgentReport } from "../api/types";
import { deck } from "./deck.svelte";
import { Latest } from "./latest.svelte";

/** The agents to choose among, asked for at each connection for as long as the component lives. */
export class Agents extends Latest<AgentReport[]> {
  readonly usable = $derived(this.value?.filter(({ source }) => source !== "missing") ?? []);

  /** The list is held back until `alongside` has settled. */
  constructor(alongside?: () => Promise<void>) {
    super();
    $effect(() => {
      if (!deck.online) return;
      const other = alongside?.();
      void this.load(deck.call("agents/list", {}).finally(() => other));
    });
  }
}
