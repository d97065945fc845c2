// The machines whose work the page shows: this one, and the user's hosts once their code has been loaded.
import type { Hosts } from "../hosts/hosts.svelte";
import type { Session } from "../lib/api/types";
import { deck, near } from "../lib/state/deck.svelte";
import { HOST } from "../lib/state/host";
import type { Shelf } from "../lib/state/shelf.svelte";
import { Stored } from "../lib/state/stored.svelte";
import { view } from "../lib/state/view.svelte";
import { outline, type Outline } from "./outline.svelte";

/** A browser goes on showing the last page for about half a second, while the next has drawn nothing. */
const HELD_MS = 450;

class Machines {
  hosts = $state.raw<Hosts>();
  parts = $state.raw<typeof import("../hosts/several")>();
  /** Whether there were hosts last time, so that the page need not be drawn first without them. */
  readonly remembered = new Stored("has-hosts", false);

  several = $derived(Boolean(this.hosts?.all.length));
  outlines = $derived(this.hosts && this.several ? this.hosts.outlines : [outline]);
  /** Whether a session other than the one in view waits for an answer. */
  called = $derived(this.outlines.some(({ waiting, current }) => waiting.some((session) => session !== current)));

  get expected(): boolean {
    return Boolean(HOST) || this.remembered.value;
  }

  /** What the user calls a machine, or nothing if there is only one. */
  nameOf({ host }: Pick<Shelf, "host">): string {
    return host || (this.several ? (near.server?.name ?? "") : "");
  }

  /** Keeps in step with the near daemon's hosts. */
  follow(): void {
    if (this.expected) void this.#fetch();
    near.listen(({ type }) => type === "host" && !this.hosts && this.load());
    $effect.root(() => {
      $effect(() => {
        if (near.online) queueMicrotask(() => void this.#look());
      });
    });
  }

  /** Waits briefly for all that the sidebar shows, so that a step to another host shows no empty page between. */
  settled(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<undefined>();
    setTimeout(resolve, HELD_MS);
    const stop = $effect.root(() => {
      $effect(() => {
        if (deck.loaded && near.loaded && this.hosts?.loaded) resolve(undefined);
      });
    });
    return promise.then(stop);
  }

  async load(): Promise<void> {
    await this.#fetch();
    await this.hosts?.load();
  }

  /** Goes to the session after or before this one, round and round. */
  step(by: 1 | -1, among = (each: Outline): Session[] => each.inOrder): void {
    const all = this.outlines.flatMap((on) => among(on).map((session) => ({ on, session })));
    const index = all.findIndex(({ on, session }) => session === on.current);
    const next = all.at(index < 0 ? Math.min(by, 0) : (index + by) % all.length);
    if (next) view.go(`/sessions/${next.session.id}`, next.on.shelf.base);
  }

  /** The banner tells of a part that could not be loaded. */
  async #fetch(): Promise<void> {
    this.parts ??= await import("../hosts/several").catch(() => undefined);
    this.hosts = this.parts?.hosts;
  }

  async #look(): Promise<void> {
    // Settings shows why the list cannot be had.
    if (this.hosts || this.expected || (await near.call("hosts/list", {}).catch(() => [])).length) await this.load();
  }
}

export const machines = new Machines();
