<!-- @component What a session has changed, above the checks that decide whether it lands. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { deck } from "../lib/state/deck.svelte";
  import { count } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import Counts from "../ui/Counts.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import ChangedFiles from "./ChangedFiles.svelte";
  import { useChanges } from "./feed.svelte";
  import FileActions from "./FileActions.svelte";
  import PendingComments from "./PendingComments.svelte";
  import Reverted from "./Reverted.svelte";
  import ScopeSwitch from "./ScopeSwitch.svelte";
  import VerifyBox from "./VerifyBox.svelte";

  const NOTHING = {
    turn: "No changes in the last turn.",
    uncommitted: "No uncommitted changes.",
    branch: "No changes.",
  };

  const desk = useDesk();
  const feed = useChanges();
  const { session, task, scope } = $derived(desk);
  const { changes } = $derived(feed);
  const leftOut = $derived(changes?.files.filter((file) => file.left_out).length);
</script>

<section aria-label="Changes">
  <header class="row">
    <ScopeSwitch />
    <button
      class="button quiet icon"
      aria-label="Refresh the changes"
      title="Refresh"
      disabled={!deck.online}
      onclick={feed.refresh}
    >
      <RefreshCw class={feed.loading && !changes ? "spin" : ""} />
    </button>
  </header>
  <div class="stack files">
    <ProblemBox problem={feed.problem} tone="plain" live={false} />
    {#if changes?.files.length}
      <div>
        <p class="row total">
          <span class="note grow">{count(changes.files.length, "file")}</span><Counts files={changes.files} />
        </p>
        <ChangedFiles files={changes.files}>
          {#snippet actions(file)}<FileActions {feed} {changes} {file} />{/snippet}
        </ChangedFiles>
      </div>
      {#if leftOut}<p class="note">
          {count(leftOut, "file")} too large to compare. Verify and Land take in every file.
        </p>{/if}
      {#if !session.worktree}<p class="note">This is your own folder, so your edits are listed too.</p>{/if}
    {:else if changes}
      <p class="faint nothing">{NOTHING[scope]}</p>
    {/if}
    <PendingComments />
  </div>
  <div class="stack reverted"><Reverted {feed} /></div>
  {#if session.base || task || changes}
    <VerifyBox {session} {task} changed={scope === "branch" ? Boolean(changes?.files.length) : undefined} />
  {/if}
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
    justify-content: space-between;
    padding: 0.5rem 0.5rem 0.5rem 1rem;
  }
  .files {
    flex: 1;
    grid-auto-rows: max-content;
    gap: 0.75rem;
    min-height: 4rem;
    overflow-y: auto;
    padding: 0 1rem 1rem;
  }
  .reverted {
    flex: none;
    gap: 0.25rem;
    max-height: 30%;
    overflow-y: auto;
    padding: 0.25rem 1rem;
    border-top: var(--border);
    &:not(:has(:global(*))) {
      display: none;
    }
  }
  .total {
    padding-block: 0.25rem;
  }
  .nothing {
    padding: 1.5rem;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
    text-align: center;
  }
</style>
