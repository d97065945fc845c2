<!-- @component GitHub Actions across the repositories in scope: runs, workflows, one run, or one job's log. -->
<script lang="ts">
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import { untrack } from "svelte";
  import { account } from "../github/account.svelte";
  import Gate from "../github/Gate.svelte";
  import RefreshButton from "../github/RefreshButton.svelte";
  import ScopeBar from "../github/ScopeBar.svelte";
  import { holdsWords } from "../github/scope";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import JobScreen from "./JobScreen.svelte";
  import { Listing } from "./listing.svelte";
  import ListingFoot from "./ListingFoot.svelte";
  import { newestFirst } from "./merging";
  import { addressOf, CLOSED, placeOf } from "./place";
  import { statusOf } from "./progress";
  import RunFilters from "./RunFilters.svelte";
  import RunList from "./RunList.svelte";
  import RunPane from "./RunPane.svelte";
  import WorkflowList from "./WorkflowList.svelte";

  const TABS = [
    { value: "", label: "Runs" },
    { value: "workflows", label: "Workflows" },
  ];

  const place = $derived(placeOf(view.search));
  const { status, days, branch, event, workflow, of, repository, run, job } = $derived(place);
  const filters = $derived({ status, days, branch, event });
  const isCatalogue = $derived(place.tab === "workflows");
  const runs = new Listing((page) => deck.call("actions/runs", { ...page, filters, workflow: workflow || null }));
  const workflows = new Listing((page) => deck.call("actions/workflows", page));
  const names = $derived(account.scoped.map(({ name }) => name));
  const busy = $derived(account.opening || [runs, workflows].some(({ loader }) => loader.running.length));
  let refreshed = $state(0);
  let query = $state("");
  let field = $state<HTMLInputElement>();
  let list = $state<{ focus: (id?: number) => unknown }>();

  const holds = $derived(holdsWords(query));
  const allRuns = $derived(newestFirst(runs.loaded.flatMap(({ pages }) => pages)));
  const shownRuns = $derived(
    allRuns.filter(
      (run) =>
        !query ||
        holds(
          [run.title, run.repository, run.workflow_name, `#${run.number}`, run.branch, run.event, run.actor]
            .concat(run.commit.slice(0, 12), statusOf(run.progress).label)
            .join(" "),
        ),
    ),
  );
  const allWorkflows = $derived(workflows.loaded.flatMap(({ pages }) => pages.flatMap(({ workflows }) => workflows)));
  const shownWorkflows = $derived(
    allWorkflows.filter(({ name, repository, path, state }) => holds(`${name} ${repository} ${path} ${state}`)),
  );

  $effect(() => {
    if (deck.online) untrack(() => account.open());
  });
  $effect(() => {
    // A link to a log costs no request for the lists behind it.
    if (!account.login || job || view.route.page !== "actions") return;
    runs.show(isCatalogue ? [] : of ? [of] : names, JSON.stringify([account.login, filters, workflow]));
    workflows.show(isCatalogue ? names : [], account.login);
  });
  $effect(() => () => [runs, workflows].forEach(({ loader }) => loader.reset()));

  function refresh() {
    refreshed++;
    if (job && account.login) return;
    void account.open({ fresh: true });
    runs.refresh();
    workflows.refresh();
  }

  function close() {
    const id = run;
    view.go(addressOf(place, CLOSED));
    void list?.focus(id);
  }

  function onkeydown(event: KeyboardEvent) {
    if (job || event.defaultPrevented || document.querySelector("dialog[open], :popover-open")) return;
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target === field && event.key === "ArrowDown") void list?.focus();
    else if ((event.target as Element).closest("input:not([type=radio]), select, textarea")) return;
    else if (event.key === "j" || event.key === "k") void list?.focus();
    else if (event.key === "/") field?.focus();
    else if (event.key === "Escape" && run) close();
    else return;
    event.preventDefault();
  }
</script>

<svelte:document {onkeydown} />

<PageHeader title="Actions">
  {#snippet beside()}
    {#if account.login && !job}
      <Segmented
        label="Show"
        options={TABS}
        bind:value={() => (isCatalogue ? "workflows" : ""), (tab) => view.go(addressOf(place, { ...CLOSED, tab }))}
      />
    {/if}
  {/snippet}
  <a class="button quiet" href="{HERE}/github" aria-label="GitHub triage">
    <GitPullRequest /><span class="wide-only">Triage</span>
  </a>
  <RefreshButton {busy} onrefresh={refresh} />
</PageHeader>
<Gate onretry={refresh}>
  {#if job}
    {#key job}<JobScreen {place} {refreshed} />{/key}
  {/if}
  <div class={["lists", { open: run }]} hidden={job > 0}>
    <div class="row asking" role="search">
      {#if isCatalogue || !of}<ScopeBar />{/if}
      {#if !isCatalogue}<RunFilters {place} runs={allRuns} />{/if}
      <input
        class="field query"
        type="search"
        aria-label="Filter what is loaded"
        placeholder="Filter loaded {isCatalogue ? 'workflows' : 'runs'}"
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        bind:this={field}
        bind:value={query}
      />
    </div>
    <div class="panes">
      <div class="list">
        {#if isCatalogue}
          <WorkflowList
            {place}
            workflows={shownWorkflows}
            onview={() => ((query = ""), field?.focus())}
            bind:this={list}
          />
        {:else}
          <RunList {place} runs={shownRuns} listing={runs} bind:this={list} />
        {/if}
        {const listing = $derived(isCatalogue ? workflows : runs)}
        {#if !(isCatalogue ? shownWorkflows : shownRuns).length}
          <p class="note empty">
            {#if listing.pending || account.listing}
              {listing.loader.paused ? "Loading is paused." : "Loading…"}
            {:else if !listing.names.length}
              No repository is in scope. Choose some above.
            {:else if (isCatalogue ? allWorkflows : allRuns).length}
              Nothing that is loaded has these words.
            {:else if !listing.loaded.length}
              Nothing could be loaded.
            {:else if isCatalogue}
              No workflows were found.
            {:else}
              {status || days || branch || event ? "No run passes these filters." : "No runs were found."}
            {/if}
          </p>
        {/if}
      </div>
      {#if run}
        {#key `${repository} ${run}`}<RunPane {place} {refreshed} onclose={close} />{/key}
      {/if}
    </div>
    {#if isCatalogue}
      <ListingFoot
        listing={workflows}
        noun="workflow"
        loaded={allWorkflows.length}
        shown={shownWorkflows.length}
        onretry={refresh}
      />
    {:else}
      <ListingFoot listing={runs} noun="run" loaded={allRuns.length} shown={shownRuns.length} onretry={refresh} />
    {/if}
  </div>
</Gate>

<style>
  .lists,
  .list,
  .panes {
    display: flex;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .lists,
  .list {
    flex-direction: column;
  }
  .lists {
    container: lists / inline-size;
  }
  .asking {
    flex: none;
    flex-wrap: wrap;
    padding: 0.5rem 0.75rem 0.5rem 1rem;
    border-bottom: var(--border);
  }
  .query {
    flex: 1 1 8rem;
    min-height: var(--control-height);
    padding-block: 0;
  }
  .empty {
    margin: auto;
    padding: 1rem;
  }
  .open .list {
    flex: 0 0 40%;
    border-right: var(--border);
  }
  @container lists (width < 52rem) {
    .open :is(.list, .asking) {
      display: none;
    }
  }
</style>
