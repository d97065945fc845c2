import { problemOf } from "../api/problems";
import type { Problem } from "../api/types";

/** Something that the user asks for: whether it is under way, and why it last failed. */
export class Action {
  busy = $state(false);
  problem = $state.raw<Problem | null>(null);

  /** Does nothing while an earlier run is under way. */
  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.problem = null;
    try {
      await work();
    } catch (error) {
      this.problem = problemOf(error);
    } finally {
      this.busy = false;
    }
  }
}
