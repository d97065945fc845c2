// Follows the user's hosts, and puts their work beside this machine's. It is loaded only where there are any.
import { SvelteMap } from "svelte/reactivity";
import { problemOf } from "../lib/api/problems";
import type { DeckEvent, Problem, Remote } from "../lib/api/types";
import { deck, near } from "../lib/state/deck.svelte";
import { HOST } from "../lib/state/host";
import { machines } from "../shell/machines.svelte";
import { Outline, outline } from "../shell/outline.svelte";
import { Far } from "./far.svelte";

const nearOutline = HOST ? new Outline(near) : outline;

class Hosts {
  readonly named = new SvelteMap<string, Far>();
  all = $derived([...this.named.values()].sort((a, b) => a.host.localeCompare(b.host)));
  loaded = $state(false);
  problem = $state.raw<Problem | null>(null);
  /** Every machine, in the same order on every page. The page's own host knows more of itself, once it has answered. */
  outlines = $derived([
    nearOutline,
    ...this.all.map((far) => (far.host === HOST && deck.loaded ? outline : far.outline)),
  ]);

  constructor() {
    near.listen((event) => this.#receive(event));
  }

  /** Called on each new connection, since the daemon tells of changes only on one that has asked. */
  async load(): Promise<void> {
    try {
      const remotes = await near.call("hosts/list", {});
      for (const name of this.named.keys()) if (!remotes.some((remote) => remote.name === name)) this.#drop(name);
      for (const remote of remotes) this.#update(remote);
      [this.loaded, this.problem] = [true, null];
      this.#remember();
    } catch (error) {
      if (near.online) this.problem = problemOf(error);
    }
  }

  #update(remote: Remote): void {
    const far = this.named.get(remote.name) ?? new Far(remote);
    this.named.set(remote.name, far);
    far.update(remote);
    if (remote.name === HOST && remote.state === "connected" && !deck.online) deck.check();
  }

  #drop(name: string): void {
    this.named.get(name)?.close();
    this.named.delete(name);
  }

  #receive(event: DeckEvent): void {
    if (event.type === "host") this.#update(event.host);
    if (event.type === "host_news") this.named.get(event.name)?.take(event.event);
    if (event.type === "host_removed") this.#drop(event.name);
    if (event.type === "host" || event.type === "host_removed") this.#remember();
  }

  #remember(): void {
    machines.remembered.value = this.named.size > 0;
  }
}

export const hosts = new Hosts();
export type { Hosts };
