<!-- @component What a session has changed, above the checks that decide whether it lands. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import type { Changes } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { count } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import Counts from "../ui/Counts.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import FileList from "./FileList.svelte";
  import Story from "./Story.svelte";
  import VerifyBox from "./VerifyBox.svelte";

  const QUIET_MS = 250;

  const desk = useDesk();
  const { session, task, pinned, revision } = $derived(desk);
  const changes = new Latest<Changes>();
  const id = $derived(pinned && task ? task.id : session.id);
  // Verifying may merge, and applying moves the base.
  const occasion = $derived(`${revision} ${task?.state} ${session.base}`);
  let whole = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function refresh() {
    clearTimeout(timer);
    timer = undefined;
    if (deck.online) void changes.load(deck.call("work/changes", { id, whole }));
  }

  // One refresh serves a whole burst, and a steady stream of tool calls cannot put it off.
  function refreshSoon() {
    timer ??= setTimeout(refresh, changes.value ? QUIET_MS : 0);
  }

  function loadWhole() {
    whole = true;
    refresh();
  }

  $effect(() => {
    if (occasion) queueMicrotask(refreshSoon);
  });
  $effect(() => () => clearTimeout(timer));
</script>

<svelte:window onfocus={refreshSoon} />

<section aria-label="Changes">
  <header class="row">
    <h2>Changes</h2>
    {#if changes.value?.files.length}
      <span class="note">{count(changes.value.files.length, "file")}</span>
      <Counts files={changes.value.files} />
    {/if}
    <button
      class="button quiet icon"
      aria-label="Refresh the changes"
      title="Refresh"
      disabled={!deck.online}
      onclick={refresh}
    >
      <RefreshCw class={changes.loading ? "spin" : ""} />
    </button>
  </header>
  <div class="stack files">
    <ProblemBox problem={changes.problem} tone="plain" />
    {#if changes.value?.files.length && !session.worktree}
      <p class="note">All that differs in this folder from the commit that the session began at, whoever changed it.</p>
    {/if}
    {#if changes.value}<FileList files={changes.value.files} unfolded={pinned ? 5 : 12} onwhole={loadWhole} />{/if}
    {#if task}<Story {task} open={pinned} />{/if}
  </div>
  {#if session.base || task || changes.value}<VerifyBox
      {session}
      {task}
      {pinned}
      changed={Boolean(changes.value?.files.length)}
    />{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--sunken);
  }
  header {
    flex: none;
    padding: 0.375rem 0.75rem 0.375rem 1rem;
  }
  button {
    margin-left: auto;
  }
  .files {
    flex: 1;
    grid-auto-rows: max-content;
    min-height: 4rem;
    overflow-y: auto;
    padding: 0 1rem 1rem;
  }
</style>
