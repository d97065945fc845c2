<script lang="ts">
  import type { Workflow } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import OnGitHub from "./OnGitHub.svelte";
  import { addressOf, NO_FILTERS, type Place } from "./place";
  import Rows from "./Rows.svelte";

  const STATES: Record<string, string> = {
    disabled_manually: "Disabled",
    disabled_inactivity: "Disabled for inactivity",
    disabled_fork: "Disabled in a fork",
    deleted: "Deleted",
  };

  let { place, workflows, onview }: { place: Place; workflows: Workflow[]; onview: () => void } = $props();
  const sorted = $derived(
    [...new Map(workflows.map((workflow) => [workflow.id, workflow])).values()].sort(
      (a, b) => a.repository.localeCompare(b.repository) || a.name.localeCompare(b.name),
    ),
  );
  let rows = $state<{ focus: () => Promise<void> }>();

  export const focus = () => rows?.focus();
</script>

<Rows label="Workflows" items={sorted} bind:this={rows}>
  {#snippet children({ id, repository, name, path, state, url }, tabindex)}
    <div class="row workflow">
      <div class="grow">
        <div class="row">
          <strong class="truncate">{name}</strong>
          {#if state !== "active"}<span class="badge" data-tone="warn">{STATES[state] ?? state}</span>{/if}
        </div>
        <p class="note truncate">{repository} · {path.replace(".github/workflows/", "")}</p>
      </div>
      <a
        class="button"
        href={HERE + addressOf(place, { ...NO_FILTERS, tab: "", workflow: id, of: repository, named: name })}
        aria-label="View runs of {name} in {repository}"
        data-stop
        {tabindex}
        onclick={onview}
      >
        View runs
      </a>
      <OnGitHub {url} label="Open {name} on GitHub" {tabindex} />
    </div>
  {/snippet}
</Rows>

<style>
  .workflow {
    padding: 0.4375rem 0.75rem 0.4375rem 1rem;
  }
</style>
