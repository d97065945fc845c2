<script lang="ts">
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import { ago } from "../github/age.svelte";
  import type { RunPage, WorkflowRun } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import { count, exactly } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Visible from "../ui/Visible.svelte";
  import type { Listing } from "./listing.svelte";
  import { firstUnsure } from "./merging";
  import { addressOf, CLOSED, type Place } from "./place";
  import { inShort, statusOf } from "./progress";
  import Rows from "./Rows.svelte";

  let { place, runs, listing }: { place: Place; runs: WorkflowRun[]; listing: Listing<RunPage> } = $props();
  let rows = $state<{ focus: (id?: number) => Promise<void> }>();
  const lastPages = $derived(listing.loaded.map(({ last }) => last));
  const unsure = $derived(firstUnsure(runs, lastPages));
  const cap = $derived.by(() => {
    const capped = listing.loaded.filter(({ last }) => last.cap);
    const problem = capped[0]?.last.cap;
    const names = capped.map(({ repository }) => repository).join(", ");
    return problem && { ...problem, message: `${problem.message} There are more in ${names}.` };
  });

  export const focus = (id?: number) => rows?.focus(id);
</script>

<Rows label="Runs" items={runs} bind:this={rows}>
  {#snippet children(run, tabindex)}
    {#if run === unsure}
      <p class="note edge">
        From here down, runs may be missing until you
        <button class="link" onclick={() => listing.loader.more(listing.holds)}>load more</button>
      </p>
    {/if}
    <a
      class="row"
      href={HERE + addressOf(place, { ...CLOSED, repository: run.repository, run: run.id })}
      aria-current={run.id === place.run || undefined}
      data-stop
      {tabindex}
    >
      <StatusMark status={statusOf(run.progress)} iconOnly />
      <span class="grow">
        <span class="row">
          <bdi class="truncate title"><Visible text={run.title} oneLine /></bdi>
          {#if run.sessions.length}
            <span class="badge" data-tone="busy">{count(run.sessions.length, "session")}</span>
          {/if}
        </span>
        <span class="note truncate about">
          {run.repository} · <bdi>{run.workflow_name}</bdi> #{run.number}
          {run.attempt > 1 ? `· attempt ${run.attempt}` : ""}
          {#if run.branch}<span class="tight">· <Visible text={run.branch} oneLine /></span>{/if}
        </span>
      </span>
      <span class="note roomy origin">
        <span class="row branch">
          {#if run.branch}<GitBranch /> <span class="truncate"><Visible text={run.branch} oneLine /></span>{/if}
        </span>
        <span class="truncate about">{run.event} · {run.actor ?? "a deleted user"}</span>
      </span>
      <span class="note times">
        <span title={exactly(run.created)}>{ago(run.created)}</span>
        <span class="truncate">{inShort(run.progress)}</span>
      </span>
    </a>
  {/snippet}
</Rows>
{#if cap}<div class="cap"><ProblemBox problem={cap} tone="warn" /></div>{/if}

<style>
  a {
    gap: 0.75rem;
    padding: 0.4375rem 1rem;
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
    &[aria-current] {
      background: var(--selected);
    }
  }
  .title {
    font-weight: 550;
  }
  .about,
  .branch {
    font-variant-numeric: normal;
  }
  .about {
    display: block;
  }
  .origin {
    flex: 0 0 min(16rem, 24%);
    min-width: 0;
  }
  .branch {
    gap: 0.25rem;
    color: var(--ink-soft);
  }
  .times {
    display: grid;
    flex: none;
    text-align: end;
  }
  .edge {
    padding: 0.25rem 1rem;
    border-bottom: var(--border);
    background: var(--well);
    text-align: center;
  }
  .cap {
    padding: 0.5rem;
  }
  @container rows (width < 44rem) {
    .roomy {
      display: none;
    }
  }
  @container rows (width >= 44rem) {
    .tight {
      display: none;
    }
    .times {
      width: 6.5rem;
    }
  }
</style>
