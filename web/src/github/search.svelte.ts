// A search of GitHub, beyond what is loaded. It runs only when asked to.
import type { FoundRows, Freshness, InboxView, SearchGroup } from "../lib/api/types";
import { Action } from "../lib/state/action.svelte";
import { deck } from "../lib/state/deck.svelte";
import { account } from "./account.svelte";
import { Loader } from "./loader.svelte";
import { rows } from "./rows.svelte";

const WIDTH = 2;

interface SearchJob {
  view: InboxView;
  group: SearchGroup;
  after: string | null;
}

const kindsOf = ({ tab }: InboxView): SearchGroup["kind"][] =>
  tab === "issues" ? ["issue"] : tab === "pulls" ? ["pull"] : ["issue", "pull"];

class Search {
  readonly planning = new Action();
  /** The view that the results are for. */
  asked = $state.raw<InboxView | null>(null);
  groups = $state(0);
  #pages = $state.raw<{ job: SearchJob; keys: string[]; total: number; freshness: Freshness }[]>([]);

  readonly loader = new Loader<SearchJob, FoundRows>({
    width: WIDTH,
    ask: (jobs) => {
      const { view, group, after } = jobs[0] as SearchJob;
      return deck.call("github/search", { fields: view.search, state: view.state, group, after });
    },
    take: ({ rows: found, total, after, problem, freshness }, jobs) => {
      const job = jobs[0] as SearchJob;
      const page = { job, keys: found.map(({ key }) => key), total: job.after ? 0 : (total ?? 0), freshness };
      rows.put(found);
      this.#pages = [...this.#pages.filter((other) => other.job !== job), page];
      return [{ next: after ? { ...job, after } : null, problem }];
    },
  });

  rows = $derived(rows.of(this.#pages.flatMap(({ keys }) => keys)));
  ages = $derived(this.#pages.map(({ freshness }) => freshness));
  /** The matches of the tab's kinds, loaded or not. */
  total = $derived(
    this.#pages
      .filter(({ job }) => kindsOf(account.view).includes(job.group.kind))
      .reduce((sum, { total }) => sum + total, 0),
  );

  /** Whether the view now asks for something that was not searched for. */
  outdated = $derived.by(() => {
    const { asked } = this;
    const terms = ({ scope, state, search }: InboxView) => JSON.stringify([scope, state, search]);
    if (!asked) return false;
    return terms(asked) !== terms(account.view) || kindsOf(account.view).some((kind) => !kindsOf(asked).includes(kind));
  });

  run(): Promise<void> {
    const { view, scoped } = account;
    return this.planning.run(async () => {
      const repositories = scoped.map(({ name }) => name);
      const groups = await deck.call("github/search_groups", {
        fields: view.search,
        repositories,
        kinds: kindsOf(view),
      });
      this.clear();
      [this.asked, this.groups] = [view, groups.length];
      this.loader.add(groups.map((group) => ({ view, group, after: null })));
    });
  }

  clear(): void {
    this.loader.reset();
    [this.asked, this.#pages] = [null, []];
  }
}

export const search = new Search();
