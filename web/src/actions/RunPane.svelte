<!-- @component One attempt of a run: what started it, the sessions that belong to it, and its jobs. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { untrack } from "svelte";
  import { ago } from "../github/age.svelte";
  import type { JobPage, RunAttempt } from "../lib/api/types";
  import { problemOf } from "../lib/api/problems";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { titleOf } from "../lib/status";
  import { exactly } from "../lib/text/format";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Visible from "../ui/Visible.svelte";
  import JobList from "./JobList.svelte";
  import OnGitHub from "./OnGitHub.svelte";
  import { addressOf, type Place } from "./place";
  import { statusOf, took } from "./progress";

  let { place, refreshed, onclose }: { place: Place; refreshed: number; onclose: () => void } = $props();
  const { repository, run: id, attempt } = $derived(place);
  const shown = new Latest<RunAttempt & { pages: JobPage[]; lost: RunAttempt["freshness"]["problem"] }>();
  const stale = $derived(
    shown.value && [shown.value, ...shown.value.pages].map(({ freshness }) => freshness).find(({ problem }) => problem),
  );

  /** A failed job may be on any page, and there are few: a matrix has 256 jobs at most. */
  async function read(asked: { repository: string; run: number }, attempt: number | null) {
    const found = await deck.call("actions/run", { ...asked, attempt });
    const pages: JobPage[] = [];
    void deck.hold(found.run.sessions);
    try {
      for (let page: number | null = 1; page; page = pages.at(-1)?.next ?? null) {
        pages.push(await deck.call("actions/jobs", { ...asked, attempt: found.run.attempt, page }));
      }
      return { ...found, pages, lost: null };
    } catch (error) {
      return { ...found, pages, lost: problemOf(error) };
    }
  }

  const load = () => shown.load(read({ repository, run: id }, attempt || null));

  $effect(() => {
    void [attempt, refreshed];
    if (id) untrack(load);
  });
</script>

<section aria-label="Run" aria-busy={shown.loading}>
  <div class="row top">
    <h2 class="grow verbatim" tabindex="-1" {@attach (heading) => heading.focus()}>
      <Visible text={shown.value?.run.title ?? (shown.problem ? "The run" : "Loading the run…")} oneLine />
    </h2>
    {#if shown.value}<OnGitHub url={shown.value.run.url} label="Open the run on GitHub" />{/if}
    <button class="button quiet icon" aria-label="Close the run" title="Close the run (Escape)" onclick={onclose}>
      <X />
    </button>
  </div>
  <ProblemBox problem={shown.problem}><Act onclick={load}>Try again</Act></ProblemBox>
  {#if stale?.problem}
    {const message = $derived(`${stale.problem.message} This is how it stood ${ago(stale.at)}.`)}
    <ProblemBox problem={{ ...stale.problem, message }} tone="warn" />
  {/if}
  {#if shown.value}
    {const { run, attempts, pages, lost } = $derived(shown.value)}
    {const site = $derived(`https://github.com/${run.repository}`)}
    <div class="row state">
      <StatusMark status={statusOf(run.progress)} />
      <span class="grow faint truncate">{run.repository} · <bdi>{run.workflow_name}</bdi> #{run.number}</span>
      {#if attempts > 1}
        <select
          class="field"
          aria-label="Attempt"
          bind:value={() => attempt || attempts, (attempt) => view.replace(addressOf(place, { attempt }))}
        >
          {#each { length: attempts }, back (back)}
            <option value={attempts - back}>Attempt {attempts - back} of {attempts}</option>
          {/each}
        </select>
      {/if}
    </div>
    <dl class="pairs">
      <dt>Source</dt>
      <dd>
        {#if run.branch}
          {const isFork = $derived(run.head_repository?.toLowerCase() !== run.repository.toLowerCase())}
          <code><Visible text={run.branch} oneLine /></code>
          {isFork ? `of ${run.head_repository ?? "a deleted fork"}` : ""} at
        {/if}
        <a class="mono" href="{site}/commit/{run.commit}" target="_blank" rel="noreferrer">{run.commit.slice(0, 7)}</a>
        {#each run.pulls as number (number)}
          <a class="pull" href="{site}/pull/{number}" target="_blank" rel="noreferrer">Pull request #{number}</a>
        {/each}
      </dd>
      <dt>Trigger</dt>
      <dd>{run.event} by {run.actor ?? "a deleted user"}</dd>
      <dt>{run.progress.started ? "Started" : "Created"}</dt>
      <dd>{exactly(run.progress.started ?? run.created)}{took(run.progress) && `, and took ${took(run.progress)}`}</dd>
      {#if run.sessions.length}
        <dt>Sessions</dt>
        <dd class="sessions">
          {#each run.sessions.flatMap((id) => deck.sessions.get(id) ?? []) as session (session.id)}
            <a class="truncate" href="{HERE}/sessions/{session.id}">{titleOf(session)}</a>
          {/each}
        </dd>
      {/if}
    </dl>
    <ProblemBox problem={lost && { ...lost, message: `Jobs are missing. ${lost.message}` }} tone="warn">
      <Act onclick={load}>Try again</Act>
    </ProblemBox>
    {#if pages.length}<JobList {place} {pages} />{/if}
  {/if}
</section>

<style>
  section {
    position: relative;
    display: grid;
    flex: 1;
    grid-auto-rows: max-content;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.75rem;
    min-width: 0;
    overflow-y: auto;
    padding: 0.75rem 0.75rem 2rem 1rem;
  }
  .top {
    align-items: start;
    gap: 0.125rem;
  }
  h2 {
    padding-top: 0.1875rem;
    outline: 0;
    font-size: 1rem;
  }
  .state {
    flex-wrap: wrap;
    .grow {
      flex-basis: 12rem;
    }
  }
  select {
    width: auto;
    min-height: var(--control-height);
    padding: 0 0.375rem;
  }
  dd .mono,
  .pull {
    margin-right: 0.5rem;
    white-space: nowrap;
  }
  .sessions {
    display: grid;
    gap: 0.25rem;
  }
</style>
