<!-- @component One job's log, or why there is none. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import { tick, untrack } from "svelte";
  import type { LoggedJob } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { webAddress } from "../lib/text/addresses";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import LogView from "./LogView.svelte";
  import { addressOf, type Place } from "./place";
  import { statusOf, took } from "./progress";

  let { place, refreshed }: { place: Place; refreshed: number } = $props();
  const shown = new Latest<LoggedJob>();
  const load = () => shown.load(deck.call("actions/log", { repository: place.repository, job: place.job }));

  $effect(() => {
    void refreshed;
    untrack(load);
  });

  async function back() {
    const { job } = place;
    view.go(addressOf(place, { job: 0, step: 0 }));
    await tick();
    document.querySelector<HTMLElement>(`[data-job="${job}"]`)?.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    void back();
  }
</script>

<svelte:document {onkeydown} />

<section aria-label="Job" aria-busy={shown.loading}>
  <div class="row top">
    <button class="button quiet icon" aria-label="Back to the run" title="Back to the run (Escape)" onclick={back}>
      <ArrowLeft />
    </button>
    <h2 class="truncate" tabindex="-1" {@attach (heading) => heading.focus()}>
      {shown.value?.job.name ?? (shown.problem ? "The job" : "Reading the log…")}
    </h2>
    {#if shown.value}
      {const { job } = $derived(shown.value)}
      <StatusMark status={statusOf(job.progress)} />
      <span class="note truncate wide-only">
        {[place.repository, took(job.progress), job.runner].filter(Boolean).join(" · ")}
      </span>
      <a class="link" href={webAddress(job.url)} target="_blank" rel="noreferrer">Full job and logs</a>
    {/if}
  </div>
  {#if shown.value?.log}
    {#key shown.value}<LogView job={shown.value.job} log={shown.value.log} step={place.step} />{/key}
  {:else}
    <div class="why">
      <ProblemBox problem={shown.problem ?? shown.value?.problem ?? null} tone="warn">
        <Act off={shown.loading} onclick={load}>Try again</Act>
      </ProblemBox>
    </div>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .top {
    flex: none;
    padding: 0.5rem 1rem 0 0.5rem;
  }
  h2 {
    outline: 0;
    font-size: var(--text-body);
  }
  a {
    flex: none;
    margin-left: auto;
  }
  .why {
    max-width: var(--column-width);
    padding: 0.75rem 1rem;
  }
</style>
