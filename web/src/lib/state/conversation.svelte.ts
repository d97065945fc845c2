// One watched session: its transcript and controls.
import { problemOf } from "../api/problems";
import type { Controls, DeckEvent, Patched, Problem } from "../api/types";
import { deck } from "./deck.svelte";
import { endsWork, fold, transcriptOf, withOlder, type Transcript } from "./transcript";

export class Conversation {
  /** The session's whole id. An address may give only its start. */
  id = $state("");
  transcript = $state.raw<Transcript | null>(null);
  controls = $state.raw<Controls | null>(null);
  problem = $state.raw<Problem | null>(null);
  /** Counts the moments at which the agent may have changed files. */
  revision = $state(0);

  /** Runs ahead of `transcript`, which is drawn once a frame however many patches arrive. */
  #folded: Transcript | null = null;
  /** Patches that arrive while a new page is on its way. */
  #early: Patched[] | null = null;

  /** Watches a session until the returned function is called. */
  watch(id: string): () => void {
    const stopListening = deck.listen((event) => this.#receive(event));
    void this.#sync(id);
    return () => {
      stopListening();
      // It fails only if the connection or the session is gone, and the watch with it.
      deck.call("sessions/unwatch", { id }).catch(() => {});
    };
  }

  async loadOlder(): Promise<void> {
    const before = this.transcript?.entries[0]?.id;
    if (before === undefined) return;
    const page = await deck.call("sessions/page", { id: this.id, before });
    this.transcript = this.#folded &&= withOlder(this.#folded, before, page);
  }

  async #sync(id: string): Promise<void> {
    const early: Patched[] = (this.#early = []);
    try {
      const view = await deck.call("sessions/watch", { id });
      deck.sessions.set(view.session.id, view.session);
      this.id = view.session.id;
      this.controls = view.controls;
      this.transcript = this.#folded = transcriptOf(view);
      this.problem = this.#early = null;
      this.revision++;
      for (const patch of early) this.#receive(patch);
    } catch (error) {
      this.#early = null;
      if (deck.online) this.problem = problemOf(error);
    }
  }

  #receive(event: DeckEvent): void {
    if (event.type === "controls" && event.session === this.id) this.controls = event.controls;
    if (event.type !== "patch") return;
    if (this.#early) {
      this.#early.push(event);
    } else if (event.session === this.id && this.#folded) {
      const next = fold(this.#folded, event);
      if (!next) return void this.#sync(this.id);
      if (this.transcript === this.#folded) requestAnimationFrame(() => (this.transcript = this.#folded));
      this.#folded = next;
      if (endsWork(event)) this.revision++;
    }
  }
}
