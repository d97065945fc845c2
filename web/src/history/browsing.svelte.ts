// What the history page has loaded and is asked for. It outlives the page, and none of it goes into an address.
import type { AgentReport, HistoryListing, PreviewHistory } from "../lib/api/types";
import { Action } from "../lib/state/action.svelte";
import { deck } from "../lib/state/deck.svelte";
import { view } from "../lib/state/view.svelte";
import type { Sought } from "./finding";

type How = { more?: boolean; refresh?: boolean };

/** One agent's list, which loads and fails by itself. */
export class Source {
  listing = $state.raw<HistoryListing | null>(null);
  readonly action = new Action();
  #last: How = {};

  constructor(
    readonly agent: AgentReport,
    readonly folder: string,
  ) {}

  load(how: How = {}): Promise<void> {
    return this.action.run(async () => {
      this.#last = how;
      this.listing = await deck.call("history/list", { agent: this.agent.id, folder: this.folder || null, ...how });
    });
  }

  retry = (): Promise<void> => this.load(this.#last);
}

class Browsing {
  agent = $state("");
  folder = $state("");
  sought = $state<Sought>({ words: "", activity: "any", order: "newest" });
  /** A link must not be able to start an agent in a folder of its choice, so the address says only that one is open. */
  opened = $state.raw<PreviewHistory | null>(null);

  open(wanted: PreviewHistory): void {
    this.opened = wanted;
    view.go("/history?preview");
  }
}

export const browsing = new Browsing();
