// The user's way of landing one task: what is being asked, and the commit message until it has landed.
import type { Apply, Task } from "../lib/api/types";
import { Action } from "../lib/state/action.svelte";
import { deck } from "../lib/state/deck.svelte";
import { Stored } from "../lib/state/stored.svelte";

export type Way = Pick<Apply, "resolve" | "no_verify">;

export class Lander {
  readonly action = new Action();
  /** Null until the user has changed the proposed one. */
  readonly message: Stored<string | null>;
  /** The task as it was shown when the user was asked, which is all that the answer is about. */
  asking = $state.raw<{ shown: Task; way: Way } | null>(null);

  constructor(readonly id: string) {
    this.message = new Stored<string | null>(`private.message.${id}`, null);
  }

  ask(shown: Task, way: Way = {}): void {
    this.asking = { shown, way };
  }

  /** The way out of a refusal. Suspect work needs the user's word each time. */
  retry(shown: Task, way: Way): void {
    if (shown.verdict === "suspect") this.ask(shown, way);
    else this.land(shown, way);
  }

  land(shown: Task, way: Way, acceptSuspect = false): void {
    this.asking = null;
    const command = { id: this.id, tree: shown.verification?.tree, message: this.message.value, ...way };
    void this.action.run(async () => {
      await deck.call("work/apply", { ...command, accept_suspect: acceptSuspect });
      this.message.clear();
    });
  }
}
