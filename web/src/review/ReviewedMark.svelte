<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { isBusy } from "../lib/status";
  import { when } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  /** The snapshot on show. */
  let { tree }: { tree: string | null } = $props();
  const desk = useDesk();
  const { id, reviewed } = $derived(desk.session);
  const marking = new Action();
  const atWork = $derived(isBusy(desk.session));
  const holds = $derived(reviewed !== null && (!tree || reviewed.tree === tree));

  const toggle = () => marking.run(() => deck.call("review/mark", { id, reviewed: !holds, tree }));
</script>

<footer class="stack">
  <ProblemBox problem={marking.problem} />
  <div class="row">
    <p class="grow note" role="status">
      {#if reviewed}
        Reviewed {when(reviewed.at)}{holds ? "" : ". Files have changed since."}
      {:else}
        {atWork ? "The agent is at work" : "Not reviewed yet"}
      {/if}
    </p>
    <button class={["button", { primary: !holds }]} disabled={atWork || !deck.online} onclick={toggle}>
      {#if holds}Take the mark back{:else}<Check /> Mark reviewed{/if}
    </button>
  </div>
</footer>

<style>
  footer {
    padding: 0.625rem 1rem;
    border-top: var(--border);
  }
</style>
