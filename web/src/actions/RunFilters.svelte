<!-- @component The filters that are sent to GitHub. They go in a row of the page's own. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { WorkflowRun } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { addressOf, ANY_WORKFLOW, DAYS, NO_FILTERS, STATUSES, type Place } from "./place";

  const EVENTS = [
    ...["push", "pull_request", "pull_request_target", "merge_group", "schedule", "release"],
    ...["workflow_dispatch", "workflow_run", "repository_dispatch", "issues", "issue_comment", "dynamic"],
  ];
  const SUGGESTED = 50;

  let { place, runs }: { place: Place; runs: WorkflowRun[] } = $props();
  const id = $props.id();
  const distinct = (texts: (string | null)[]) => [...new Set(texts)].filter((text): text is string => Boolean(text));
  const events = $derived(distinct([...EVENTS, place.event, ...runs.map(({ event }) => event)]));
  const branches = $derived(distinct(runs.map(({ branch }) => branch)).slice(0, SUGGESTED));
  const ask = (change: Partial<Place>) => view.replace(addressOf(place, change));
</script>

{#if place.of}
  <span class="row workflow">
    <span class="truncate"><strong>{place.named || "One workflow"}</strong> in {place.of}</span>
    <a class="button" href={HERE + addressOf(place, ANY_WORKFLOW)}><X /> All workflows</a>
  </span>
{/if}
<select class="field" aria-label="Status" bind:value={() => place.status, (status) => ask({ status })}>
  <option value="">Any status</option>
  {#each Object.entries(STATUSES) as [value, label] (value)}<option {value}>{label}</option>{/each}
</select>
<select class="field" aria-label="Time" bind:value={() => place.days, (days) => ask({ days })}>
  <option value={0}>Any time</option>
  {#each Object.entries(DAYS) as [days, label] (days)}<option value={Number(days)}>{label}</option>{/each}
</select>
<select class="field truncate" aria-label="Event" bind:value={() => place.event, (event) => ask({ event })}>
  <option value="">Any event</option>
  {#each events as event (event)}<option value={event}>{event}</option>{/each}
</select>
<input
  class="field"
  aria-label="Exact branch"
  placeholder="Exact branch"
  title="Enter applies it"
  list={id}
  autocomplete="off"
  autocapitalize="off"
  spellcheck="false"
  value={place.branch}
  onchange={({ currentTarget }) => ask({ branch: currentTarget.value.trim() })}
/>
<datalist {id}>
  {#each branches as branch (branch)}<option value={branch}></option>{/each}
</datalist>
{#if place.status || place.days || place.event || place.branch}
  <a class="link" href={HERE + addressOf(place, NO_FILTERS)}>Clear filters</a>
{/if}

<style>
  .field {
    flex: 1 1 6.5rem;
    min-width: 0;
    max-width: 9rem;
    min-height: var(--control-height);
    padding: 0 0.375rem;
  }
  input.field {
    padding-inline: 0.625rem;
  }
</style>
