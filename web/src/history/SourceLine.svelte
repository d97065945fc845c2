<!-- @component How one agent's list stands. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { deck } from "../lib/state/deck.svelte";
  import { count, when } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import type { Source } from "./browsing.svelte";

  let { source }: { source: Source } = $props();
  const { agent, listing, action } = $derived(source);
  let line: HTMLElement;

  /** The button may go. */
  function press(act: () => Promise<void>) {
    line.focus();
    void act();
  }
</script>

<li class="stack" aria-label={agent.name} tabindex="-1" bind:this={line}>
  <div class="row">
    <strong>{agent.name}</strong>
    <span class="row grow note" role="status">
      {#if action.busy}
        <LoaderCircle class="spin" /> Loading…
      {:else if listing && !listing.abilities.lists}
        Cannot list.{listing.abilities.replays ? " Open a conversation by its id." : ""}
      {:else if listing?.note && !listing.rows.length}
        {listing.note}
      {:else if listing}
        {listing.more ? "The first " : ""}{count(listing.rows.length, "conversation")}, as of {when(listing.at)}.
        {listing.note}
      {/if}
    </span>
    {#if listing?.more && !action.problem}
      <button
        class="link"
        disabled={action.busy || !deck.online}
        onclick={() => press(() => source.load({ more: true }))}
      >
        Load more
      </button>
    {/if}
  </div>
  <ProblemBox problem={action.problem}>
    <button class="button" disabled={!deck.online} onclick={() => press(source.retry)}>Try again</button>
  </ProblemBox>
</li>

<style>
  li {
    gap: 0.25rem;
    outline: 0;
  }
  li > .row {
    align-items: baseline;
  }
  strong,
  .link {
    flex: none;
    font-size: var(--text-small);
  }
  .note :global(.lucide) {
    order: 1;
    width: 12px;
    height: 12px;
  }
</style>
