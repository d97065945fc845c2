import { problemOf } from "../api/problems";
import type { Problem } from "../api/types";

/** The answer to the most recent of several requests. The one before it stays until that arrives. */
export class Latest<T> {
  value = $state.raw<T | null>(null);
  problem = $state.raw<Problem | null>(null);
  loading = $state(false);

  #request: Promise<T> | null = null;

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
