// The pages of one search, as far as they have been fetched.
import { problemOf } from "../lib/api/problems";
import type { Findings, Found, Problem, Search } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import type { Asked } from "./asking";

const HITS_AT_FIRST = 3;

export class Results {
  /** The last answer stays until the next arrives. */
  findings = $state.raw<Findings | null>(null);
  problem = $state.raw<Problem | null>(null);
  busy = $state(false);

  #search: Search = {};
  #queue = Promise.resolve();

  start({ q, project, agent, status }: Asked): Promise<void> {
    const filter = { project: project || null, agent: agent || null, status: status || null };
    const search = (this.#search = { words: q, filter, each: HITS_AT_FIRST });
    return this.#fetch(
      () => search,
      (page) => page,
    );
  }

  next(): Promise<void> {
    return this.#fetch(
      () => (this.findings?.cursor ? { ...this.#search, cursor: this.findings.cursor } : null),
      (page, earlier) => {
        // A session that was unpinned meanwhile comes round again.
        const fresh = page.found.filter(({ session }) => !earlier.some((one) => one.session.id === session.id));
        return { ...page, found: [...earlier, ...fresh] };
      },
    );
  }

  /** Fetches further hits of one session. */
  extend(id: string): Promise<void> {
    return this.#fetch(
      () => {
        const cursor = this.findings?.found.find(({ session }) => session.id === id)?.more;
        return cursor ? { words: this.#search.words, session: id, cursor } : null;
      },
      (page, earlier) => {
        const extended = (one: Found) => ({
          ...one,
          hits: [...one.hits, ...(page.found[0]?.hits ?? [])],
          more: page.cursor,
        });
        const found = earlier.map((one) => (one.session.id === id ? extended(one) : one));
        return { ...page, cursor: this.findings?.cursor ?? null, found };
      },
    );
  }

  drop(id: string): void {
    const { findings } = this;
    if (findings) this.findings = { ...findings, found: findings.found.filter(({ session }) => session.id !== id) };
  }

  /** One request at a time, and none for a search that typing has overtaken. */
  #fetch(ask: () => Search | null, merge: (page: Findings, earlier: Found[]) => Findings): Promise<void> {
    const search = this.#search;
    this.busy = true;
    return (this.#queue = this.#queue.then(async () => {
      const current = () => search === this.#search;
      try {
        const request = current() && ask();
        const page = request && (await deck.call("library/search", request));
        if (page && current()) [this.findings, this.problem] = [merge(page, this.findings?.found ?? []), null];
      } catch (error) {
        if (current() && deck.online) this.problem = problemOf(error);
      }
      if (current()) this.busy = false;
    }));
  }
}
