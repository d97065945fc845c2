<!-- @component The disk that each session's worktree or archive takes, and the ways to free it. -->
<script lang="ts">
  import type { DiskUse } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Live } from "../lib/state/live.svelte";
  import { count } from "../lib/text/format";
  import Part from "../settings/Part.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import DeleteDialog from "./DeleteDialog.svelte";
  import { size } from "./sizes";

  const action = new Action();
  const disk = new Live(
    () => true,
    () => deck.call("archive/disk", {}),
  );
  const uses = $derived(disk.value ?? []);
  const landed = $derived(uses.filter((use) => use.landed));
  const disabled = $derived(action.busy || !deck.online);
  let deleting = $state<string | null>(null);
  let told = $state("");

  const total = (some: DiskUse[]) => size(some.reduce((sum, use) => sum + use.size, 0));

  function change(work: () => Promise<unknown>) {
    told = "";
    void action.run(() => work().finally(disk.refresh));
  }

  async function tidy() {
    const archived = await deck.call("archive/tidy", {});
    told = `Archived ${count(archived.length, "session")}.`;
  }

  function deleted() {
    [deleting, told] = [null, "Deleted."];
    void disk.refresh();
  }
</script>

<Part title="Tidy up" lead="Archives the sessions that have nothing new since their work landed. Each can be restored.">
  {#snippet aside()}
    <button class="button" disabled={disabled || !landed.length} onclick={() => change(tidy)}>Tidy up</button>
  {/snippet}
  <p class="note" role="status">
    {told}
    {#if landed.length}{count(landed.length, "landed worktree")}, {total(landed)}.
    {:else if disk.value}Nothing is waiting to be tidied.{/if}
  </p>
</Part>

<Part title="Disk use" lead="Archiving frees the space of caches and committed files, and keeps everything else.">
  {#snippet aside()}{#if uses.length}<span class="note">{total(uses)} in all</span>{/if}{/snippet}
  <ProblemBox problem={action.problem ?? disk.problem} />
  {#if uses.length}
    <ul class="plain-list frame ruled">
      {#each uses as use (use.session)}
        {const id = $derived(use.session)}
        <li class="row">
          <div class="row grow name">
            <a class="truncate" href="{HERE}/sessions/{id}">{use.title || "Untitled"}</a>
            {#if use.archived}<span class="badge" data-tone="plain">Archived</span>
            {:else if use.landed}<span class="badge" data-tone="good">Landed</span>{/if}
          </div>
          <span class="note size">{size(use.size)}</span>
          <button
            class="button quiet move"
            {disabled}
            onclick={() => change(() => deck.call(use.archived ? "archive/restore" : "archive/put", { id }))}
          >
            {use.archived ? "Restore" : "Archive"}
          </button>
          <button class="button quiet" {disabled} onclick={() => (deleting = id)}>Delete…</button>
        </li>
      {/each}
    </ul>
  {:else if !disk.problem}
    <p class="note">{disk.value ? "No session has a worktree." : "Measuring…"}</p>
  {/if}
</Part>
{#if deleting}<DeleteDialog id={deleting} onclose={() => (deleting = null)} ondeleted={deleted} />{/if}

<style>
  li {
    flex-wrap: wrap;
    justify-content: end;
    gap: 0 0.25rem;
    padding: 0.25rem 0.375rem 0.25rem 0.75rem;
  }
  .name {
    min-height: var(--control-height);
    @media (width < 48rem) {
      flex-basis: 100%;
    }
  }
  a {
    color: var(--ink);
    text-decoration: none;
    &:hover {
      text-decoration: underline;
    }
  }
  .size {
    padding-right: 0.5rem;
    font-variant-numeric: tabular-nums;
  }
  .move {
    min-width: 4.25rem;
  }
</style>
