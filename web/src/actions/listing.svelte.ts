// One kind of list, gathered page by page from the repositories in scope.
import { untrack } from "svelte";
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { Freshness } from "../lib/api/types";
import { Loader } from "../github/loader.svelte";
import { fold } from "../github/scope";

/** One fewer than the daemon sends at once, so that a run that is opened does not wait behind the list. */
const WIDTH = 3;

interface Wanted {
  repository: string;
  page: number;
}

interface Paged {
  next: number | null;
  freshness: Freshness;
}

export class Listing<Page extends Paged> {
  readonly loader: Loader<Wanted, Page>;
  names = $state.raw<string[]>([]);

  readonly #pages = new SvelteMap<string, Page[]>();
  readonly #asked = new SvelteSet<string>();
  #subject: string | null = null;
  #fresh = false;
  #scope = $derived(new SvelteSet(this.names.map(fold)));

  /** The pages of each repository in scope that has answered. */
  loaded = $derived(
    this.names.flatMap((repository) => {
      const pages = this.#pages.get(fold(repository)) ?? [];
      const last = pages.at(-1);
      return last ? [{ repository, pages, last }] : [];
    }),
  );
  ages = $derived(this.loaded.flatMap(({ pages }) => pages.map(({ freshness }) => freshness)));

  constructor(ask: (wanted: Wanted & { fresh: boolean }) => Promise<Page>) {
    this.loader = new Loader({
      width: WIDTH,
      ask: ([wanted]) => ask({ ...(wanted as Wanted), fresh: this.#fresh }),
      take: (answer, jobs) =>
        jobs.map(({ repository, page }) => {
          const before = page > 1 ? (this.#pages.get(fold(repository)) ?? []) : [];
          this.#pages.set(fold(repository), [...before, answer]);
          return { next: answer.next ? { repository, page: answer.next } : null };
        }),
    });
  }

  holds = ({ repository }: Wanted) => this.#scope.has(fold(repository));

  get failures() {
    return this.loader.failures.filter(({ job }) => this.holds(job));
  }

  get further(): Wanted[] {
    return this.loader.further.filter(this.holds);
  }

  get pending(): number {
    return this.loader.pending.filter(this.holds).length;
  }

  /** Asks for the repositories that are new. Another `subject`, such as other filters, begins again. */
  show(names: string[], subject: string): void {
    untrack(() => {
      if (subject !== this.#subject) {
        this.#forget();
        this.#pages.clear();
        [this.#subject, this.#fresh] = [subject, false];
      }
      this.names = names;
      for (const { repository } of this.loader.withdraw((job) => !this.holds(job))) {
        this.#asked.delete(fold(repository));
        this.#pages.delete(fold(repository));
      }
      const added = names.filter((name) => !this.#asked.has(fold(name)));
      for (const name of added) this.#asked.add(fold(name));
      this.loader.add(added.map((repository) => ({ repository, page: 1 })));
    });
  }

  /** What is shown stays until its repository has answered again. */
  refresh(): void {
    this.#forget();
    this.#fresh = true;
    if (this.#subject !== null) this.show(this.names, this.#subject);
  }

  #forget(): void {
    this.loader.reset();
    this.#asked.clear();
  }
}
