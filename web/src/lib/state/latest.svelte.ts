import { problemOf } from "../api/problems";
import type { Problem } from "../api/types";

/** The answer to the most recent of several requests. The one before it stays until that arrives. */
export class Latest<T> {
  value = $state.raw<T | null>(null);
  problem = $state.raw<Problem | null>(null);
  loading = $state(false);

  #request: Promise<T> | null = null;
  #next: (() => Promise<T>) | null = null;
  #following: Promise<void> | null = null;

  /** For what changes faster than it can be asked for: one request at a time, and one more if it changed meanwhile. */
  follow(ask: () => Promise<T>): Promise<void> {
    this.#next = ask;
    return (this.#following ??= this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    for (let ask = this.#next; ask; ask = this.#next) {
      this.#next = null;
      await this.load(ask());
    }
    this.#following = null;
  }

  async load(request: Promise<T>): Promise<void> {
    this.#request = request;
    this.loading = true;
    const outcome = await request.then(
      (value) => ({ value, problem: null }),
      (error) => ({ value: null, problem: problemOf(error) }),
    );
    if (this.#request !== request) return;
    this.value = outcome.value;
    this.problem = outcome.problem;
    this.loading = false;
  }
}
