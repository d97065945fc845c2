<!-- @component The projects with their sessions: one stop for Tab, within which the arrow keys move. -->
<script lang="ts">
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import { tick } from "svelte";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { stepTo } from "../lib/keys/roving";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import type { Shelf } from "../lib/state/shelf.svelte";
  import { view } from "../lib/state/view.svelte";
  import { machines } from "./machines.svelte";
  import { outline } from "./outline.svelte";
  import ProjectGroup from "./ProjectGroup.svelte";

  let nav = $state<HTMLElement>();
  let visited = $state<string>();
  const ids = $derived(
    outline.groups.flatMap(({ project, rows }) =>
      [project, ...rows.flatMap(({ plan, sessions }) => [plan ?? [], sessions].flat())].map(({ id }) => id),
    ),
  );
  const stop = $derived([visited, outline.current?.id, outline.plan?.id, ids[0]].find((id) => id && ids.includes(id)));

  // A row that moves up the list, because its session did something, would lose the focus.
  $effect.pre(() => {
    const focused = document.activeElement;
    if (ids.length && focused instanceof HTMLElement && nav?.contains(focused)) {
      void tick().then(() => document.activeElement === document.body && focused.focus({ preventScroll: true }));
    }
  });

  function onkeydown(event: KeyboardEvent) {
    const rows = [...(nav?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
    const index = rows.findIndex((row) => row === event.target);
    const next = rows[stepTo(event, index, rows.length, "y") ?? -1];
    if (index < 0 || !next) return;
    event.preventDefault();
    next.focus();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<nav
  class="stack"
  aria-label="Projects"
  bind:this={nav}
  {onkeydown}
  onfocusin={({ target }) => (visited = (target as HTMLElement).dataset.row ?? visited)}
>
  {#if machines.parts && machines.several}
    <machines.parts.HostGroups {stop} {add} />
  {:else}
    {#each outline.groups as group (group.project.id)}<ProjectGroup {outline} {group} {stop} />{/each}
    {@render add(deck)}
  {/if}
</nav>

{#snippet add({ host, base }: Shelf)}
  <button
    class="button quiet"
    title={withShortcut("Add a project", "project.add")}
    disabled={host === HOST && !deck.online}
    onclick={() => (host === HOST ? run("project.add") : view.go("/?new=project", base))}
  >
    <FolderPlus /> Add project
  </button>
{/snippet}

<style>
  nav {
    position: relative;
    flex: 1;
    align-content: start;
    gap: 0.375rem;
    overflow-y: auto;
    overscroll-behavior: contain;
    padding: 0.25rem 0.5rem;
    :global(:focus-visible) {
      outline-offset: -2px;
    }
  }
  .button {
    justify-content: start;
    gap: calc(var(--control-height) / 2 - 7.5px);
    padding-left: calc(var(--control-height) / 2 - 8.5px);
    color: var(--ink-faint);
    font-weight: 400;
  }
</style>
