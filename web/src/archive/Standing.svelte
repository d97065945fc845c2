<!-- @component What keeps a session from going on, with the way back. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Problem } from "../lib/api/types";
  import { run } from "../lib/keys/offers.svelte";
  import type { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { when } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { action, damaged, restore }: { action: Action; damaged: Problem | null; restore: () => void } = $props();

  const desk = useDesk();
  const { id, archived, worktree, preparation, outcome, state: standing } = $derived(desk.session);
  const disabled = $derived(action.busy || archived?.moving || !deck.online);
  // Before a first turn, the card of the worktree's setup has the same offer.
  const unprepared = $derived(preparation?.state === "skipped" && (outcome !== null || standing !== "idle"));

  function prepare(skip: boolean) {
    void action.run(() => deck.call("sessions/prepare", { id, skip })).then(() => desk.compose(""));
  }
</script>

<ProblemBox problem={action.problem}>
  <button class="button" onclick={() => (action.problem = null)}>Dismiss</button>
</ProblemBox>
{#if archived}
  <section class="row frame card" aria-label="Archived">
    <span class="row faint">
      {#if archived.moving}<LoaderCircle class="spin" />{:else}<Archive />{/if}
    </span>
    <div class="grow" role="status">
      <strong>{archived.moving ? "One moment…" : `Archived · ${when(archived.at)}`}</strong>
      <p class="note">
        {worktree ? "Its branch, uncommitted work and ignored files are kept." : "Its folder was not touched."}
        Restore it to go on.
      </p>
    </div>
    <div class="row">
      <button class="button quiet" {disabled} onclick={() => run("session.delete")}>Delete…</button>
      <button class="button primary" {disabled} onclick={restore}>Restore</button>
    </div>
  </section>
{:else if damaged}
  <ProblemBox problem={damaged} tone="warn">
    <button class="button" {disabled} onclick={restore}>Restore</button>
  </ProblemBox>
{:else if unprepared && preparation?.problem}
  <div class="row note offer">
    <span class="grow">{preparation.problem.message}</span>
    <button class="link" {disabled} onclick={() => prepare(false)}>Set it up</button>
    <button class="link" {disabled} onclick={() => prepare(true)}>Not now</button>
  </div>
{/if}

<style>
  .card {
    flex: none;
    flex-wrap: wrap;
    justify-content: end;
    gap: 0.5rem 0.75rem;
    padding: 0.75rem 0.875rem;
    background: var(--sunken);
  }
  .card > .grow {
    flex-basis: 14rem;
  }
  strong {
    font-weight: 550;
  }
  .offer {
    gap: 0.75rem;
    padding-inline: 0.25rem;
  }
  .link {
    flex: none;
    min-height: 1.5rem;
  }
</style>
