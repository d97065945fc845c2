<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Plus from "@lucide/svelte/icons/plus";
  import type { Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import type { Group, Outline } from "./outline.svelte";
  import PlanRow from "./PlanRow.svelte";
  import SessionRow from "./SessionRow.svelte";

  /** `stop` names the one row of the sidebar that Tab reaches. */
  let { outline, group, stop }: { outline: Outline; group: Group; stop: string | undefined } = $props();
  const { shelf } = $derived(outline);
  const { project, folded, total, rows, older } = $derived(group);
  const tabindex = $derived(stop === project.id ? 0 : -1);
  let section: HTMLElement;

  function onkeydown(event: KeyboardEvent) {
    if (event.altKey || event.metaKey || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
    const heading = section.querySelector("a");
    if (event.target === heading) outline.fold(project.id, event.key === "ArrowLeft");
    else if (event.key === "ArrowLeft") heading?.focus();
  }

  function start() {
    if (shelf.host === HOST) view.dialog = { name: "session", project: project.id };
    else view.go(`/?${new URLSearchParams({ project: project.id, new: "session" })}`, shelf.base);
  }

  function showMore() {
    // The button may be about to go.
    section.querySelector<HTMLElement>("li:last-child a")?.focus();
    outline.showMore(project.id);
  }
</script>

{#snippet items(sessions: Session[])}
  {#each sessions as session (session.id)}
    <li><SessionRow {outline} {session} tabindex={stop === session.id ? 0 : -1} /></li>
  {/each}
{/snippet}

<div role="presentation" bind:this={section} {onkeydown}>
  <div class="row heading">
    <button
      class="button quiet icon fold"
      aria-label="{folded ? 'Show' : 'Hide'} the sessions of {project.name}"
      {tabindex}
      onclick={() => outline.fold(project.id, !folded)}
    >
      {#if folded}<ChevronRight />{:else}<ChevronDown />{/if}
    </button>
    <a
      class="row grow"
      href="{shelf.base}/?project={project.id}"
      title={project.folder}
      data-row={project.id}
      {tabindex}
    >
      <span class="truncate">{project.name}</span>
      {#if folded && total}<span class="note">{total}</span>{/if}
    </a>
    <button
      class="button quiet icon"
      aria-label="New session in {project.name}"
      title="New session here"
      disabled={shelf.host === HOST && !deck.online}
      {tabindex}
      onclick={start}
    >
      <Plus />
    </button>
  </div>
  <ul class="plain-list" aria-label={project.name}>
    {#each rows as { id, plan, sessions } (id)}
      {#if plan}
        <li>
          <PlanRow {outline} {plan} tabindex={stop === plan.id ? 0 : -1} />
          {#if sessions.length}<ul class="plain-list members">{@render items(sessions)}</ul>{/if}
        </li>
      {:else}{@render items(sessions)}{/if}
    {/each}
  </ul>
  {#if !folded && older > 0}
    <button class="note more" data-row={project.id} tabindex="-1" onclick={showMore}>
      Show older ({older.toLocaleString("en")})
    </button>
  {/if}
</div>

<style>
  .heading {
    gap: 0;
  }
  .fold {
    color: var(--ink-faint);
  }
  a {
    align-self: stretch;
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-weight: 600;
    text-decoration: none;
    &:hover {
      color: var(--ink);
    }
  }
  .note {
    font-weight: 400;
  }
  .members {
    margin-left: calc(var(--control-height) / 2);
    border-left: var(--border);
  }
  .more {
    width: 100%;
    min-height: var(--control-height);
    padding-left: var(--control-height);
    border-radius: var(--radius);
    &:hover {
      background: var(--hover);
      color: var(--ink);
    }
  }
</style>
