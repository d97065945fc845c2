// Word from the daemon that a session's files have changed.
import { problemOf } from "../lib/api/problems";
import type { Problem } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";

export class FileWatch {
  revision = $state(0);
  /** Why some changes may go unnoticed. */
  blindSpot = $state.raw<Problem | null>(null);

  /** Watches until the returned function is called. */
  start(id: string): () => void {
    const stopListening = deck.listen((event) => {
      if (event.type !== "files" || event.session !== id) return;
      this.revision++;
      if (!event.paths.length) void this.#ask(id);
    });
    // Whatever was read before the watcher was in place may be stale.
    void this.#ask(id).then(() => this.revision++);
    return () => {
      stopListening();
      // It fails only if the connection or the session is gone, and the watch with it.
      deck.call("files/unwatch", { id }).catch(() => {});
    };
  }

  async #ask(id: string): Promise<void> {
    this.blindSpot = await deck.call("files/watch", { id }).catch((error) => (deck.online ? problemOf(error) : null));
  }
}
