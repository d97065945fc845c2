// One watched session: its transcript and controls.
import { problem, problemOf } from "../api/problems";
import type { Controls, DeckEvent, Patched, Problem } from "../api/types";
import { deck } from "./deck.svelte";
import type { Shelf } from "./shelf.svelte";
import { endsWork, fold, PAGE_ENTRIES, transcriptOf, trimmed, withOlder, type Transcript } from "./transcript";

export class Conversation {
  /** The session's whole id. An address may give only its start. */
  id = $state("");
  transcript = $state.raw<Transcript | null>(null);
  controls = $state.raw<Controls | null>(null);
  problem = $state.raw<Problem | null>(null);
  /** Counts the moments at which the agent may have changed files. */
  revision = $state(0);
  /** Counts the times that the newest page was fetched. Older pages may have changed unseen before each. */
  syncs = $state(0);

  /** Runs ahead of `transcript`, which is drawn once a frame however many patches arrive. */
  #folded: Transcript | null = null;
  /** Patches that arrive while a new page is on its way. */
  #early: Patched[] | null = null;
  // eslint-disable-next-line svelte/prefer-svelte-reactivity
  #reading = new Set<number>();

  constructor(private readonly on: Shelf = deck) {}

  /** Watches a session until the returned function is called. */
  watch(id: string): () => void {
    const stopListening = this.on.listen((event) => this.#receive(event));
    void this.#sync(id);
    return () => {
      stopListening();
      // It fails only if the connection or the session is gone, and the watch with it.
      this.on.call("sessions/unwatch", { id }).catch(() => {});
    };
  }

  /** Keeps a page's entries until the returned function is called. */
  keep(page: number): () => void {
    this.#reading.add(page);
    return () => this.#reading.delete(page);
  }

  /** Fetches a page, unless all of it is among the newest entries. */
  async load(page: number): Promise<void> {
    if (!this.#folded?.more || page * PAGE_ENTRIES + 1 >= (this.#folded.entries[0]?.id ?? 0)) return;
    const found = await this.on.call("sessions/page", { id: this.id, before: (page + 1) * PAGE_ENTRIES + 1 });
    this.transcript = this.#folded = trimmed(withOlder(this.#folded, found), this.#reading);
  }

  async #sync(id: string): Promise<void> {
    const early: Patched[] = (this.#early = []);
    try {
      const view = await this.on.call("sessions/watch", { id });
      if (this.on === deck) {
        if (!deck.sessions.has(view.session.id)) void deck.hold([view.session.id]);
        deck.sessions.set(view.session.id, view.session);
      }
      this.id = view.session.id;
      this.controls = view.controls;
      this.transcript = this.#folded = trimmed(transcriptOf(view, this.#folded), this.#reading);
      this.problem = this.#early = null;
      this.revision++;
      this.syncs++;
      for (const patch of early) this.#receive(patch);
    } catch (error) {
      this.#early = null;
      if (this.on.online) this.problem = problemOf(error);
    }
  }

  #receive(event: DeckEvent): void {
    if (event.type === "controls" && event.session === this.id) this.controls = event.controls;
    if (event.type === "session_deleted" && event.session === this.id) {
      this.problem = problem("This session has been deleted.");
    }
    if (event.type !== "patch") return;
    if (this.#early) {
      this.#early.push(event);
    } else if (event.session === this.id && this.#folded) {
      const next = fold(this.#folded, event);
      if (!next) return void this.#sync(this.id);
      if (next === this.#folded) return;
      if (this.transcript === this.#folded) requestAnimationFrame(() => (this.transcript = this.#folded));
      this.#folded = trimmed(next, this.#reading);
      if (endsWork(event)) this.revision++;
    }
  }
}
