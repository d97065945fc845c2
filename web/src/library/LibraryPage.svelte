<!-- @component Every session, to search and filter. What is asked for is in the address. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import type { Project } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { count, fromHome } from "../lib/text/format";
  import PageHeader from "../shell/PageHeader.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import SearchBar from "../ui/SearchBar.svelte";
  import { stopsIn, walkStops } from "../ui/stops";
  import { addressOf, askedBy, STATUSES, type Asked } from "./asking";
  import FoundSession from "./FoundSession.svelte";
  import { Results } from "./results.svelte";

  const INDEXING_MS = 2000;

  const results = new Results();
  /** With history off, the words stay out of the address, which the browser would store. */
  let unlisted = $state("");
  const { history } = $derived(deck);
  const asked = $derived({ ...askedBy(view.search), ...(history ? {} : { q: unlisted }) });
  const { findings, problem } = $derived(results);
  const projects = $derived(
    [...deck.projects.values()].sort((a, b) => +a.removed - +b.removed || a.name.localeCompare(b.name)),
  );
  const filters = $derived([
    {
      name: "project",
      label: "Project",
      any: "All projects",
      options: Object.fromEntries(projects.map((project) => [project.id, nameOf(project)])),
    },
    { name: "agent", label: "Agent", any: "All agents", options: findings?.agents ?? {} },
    { name: "status", label: "Status", any: "Any status", options: STATUSES as Record<string, string> },
  ] as const);
  const narrowed = $derived(Boolean(asked.project || asked.agent || asked.status));
  let field = $state() as HTMLInputElement;
  let page: HTMLElement;
  let searched = Promise.resolve();

  const stops = () => stopsIn(page);

  offer("library.open", () => (field.focus(), field.select()));

  $effect(() => field.focus());
  $effect(() => deck.listen((event) => event.type === "session_deleted" && results.drop(event.session)));
  $effect(() => {
    const wanted = asked;
    if (!deck.online || view.route.page !== "library") return;
    searched = untrack(() => results.start(wanted));
    page.scrollTop = 0;
  });
  $effect(() => {
    if (!findings?.indexing) return;
    // Not while the user is among the hits.
    const timer = setInterval(() => document.activeElement === field && results.start(asked), INDEXING_MS);
    return () => clearInterval(timer);
  });

  function nameOf({ id, name, folder, removed }: Project) {
    const hasNamesake = projects.some((other) => other.name === name && other.id !== id);
    return (hasNamesake ? fromHome(deck.home, folder) : name) + (removed ? " (removed)" : "");
  }

  function ask(change: Partial<Asked>) {
    const next = { ...asked, ...change };
    if (!history) [unlisted, next.q] = [next.q, ""];
    view.replace(addressOf(next));
  }

  /** The button may go, so the focus moves to the first of what it fetched. */
  async function fetchMore({ currentTarget }: Event, fetch: () => Promise<void>) {
    const place = stops().indexOf(currentTarget as HTMLElement);
    await fetch();
    await tick();
    if ([currentTarget, document.body].includes(document.activeElement)) (stops()[place] ?? stops().at(-1))?.focus();
  }

  async function openFirst() {
    await searched;
    await tick();
    (page?.querySelector<HTMLElement>("[data-hit]") ?? page?.querySelector("a"))?.click();
  }
</script>

<svelte:document onkeydown={(event) => walkStops(event, field, page, openFirst)} />

<PageHeader title="Library">
  <a class="button quiet" href="{HERE}/history">Open from an agent</a>
</PageHeader>
<SearchBar
  aria-label="Search sessions"
  placeholder="Search titles, messages and tool output"
  bind:field
  bind:value={() => asked.q, (q) => ask({ q })}
>
  {#each filters as { name, label, any, options } (name)}
    <select class="field truncate" aria-label={label} bind:value={() => asked[name], (value) => ask({ [name]: value })}>
      <option value="">{any}</option>
      {#each Object.entries(asked[name] ? { [asked[name]]: asked[name], ...options } : options) as [id, text] (id)}
        <option value={id}>{text}</option>
      {/each}
    </select>
  {/each}
</SearchBar>
<div class="page" bind:this={page}>
  <div class="column stack">
    <ProblemBox {problem}>
      <button class="button" disabled={!deck.online} onclick={() => results.start(asked)}>Try again</button>
    </ProblemBox>
    <p class="note" role="status">
      {#if !deck.online}
        Searching goes on when Splashdeck is back.
      {:else if findings && !problem}
        {#if findings.found.length}
          {findings.cursor ? "The first" : ""}
          {count(findings.found.length, "session")}
        {:else if asked.q.trim()}
          Nothing matches. Each word must begin a word of the same message.
        {:else}
          {narrowed ? "No session passes these filters." : "There are no sessions yet."}
        {/if}
        {#if findings.indexing}· Older sessions are still being indexed, so hits may be missing.{/if}
      {/if}
      {#if narrowed}
        <button class="link" onclick={() => (ask({ project: "", agent: "", status: "" }), field.focus())}>
          Clear the filters
        </button>
      {/if}
    </p>
    {#if findings?.found.length && !problem}
      <ul class="plain-list frame ruled" aria-label="Sessions" aria-busy={results.busy}>
        {#each findings.found as found (found.session.id)}
          <FoundSession {found} onmore={(event) => fetchMore(event, () => results.extend(found.session.id))} />
        {/each}
      </ul>
      {#if findings.cursor}
        <button
          class="button"
          data-stop
          disabled={!deck.online}
          onclick={(event) => fetchMore(event, () => results.next())}
        >
          Show more sessions
        </button>
      {/if}
    {/if}
  </div>
</div>

<style>
  .page {
    padding-bottom: 3rem;
    @media (width >= 48rem) {
      scrollbar-gutter: stable both-edges;
    }
  }
  .link {
    margin-left: 0.5rem;
  }
</style>
