<!-- @component Lists what deleting a session discards, and lists it again if that changes before it is confirmed. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Deletion } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Losses from "./Losses.svelte";

  let { id, onclose, ondeleted }: { id: string; onclose: () => void; ondeleted?: () => void } = $props();

  const action = new Action();
  const plan = new Latest<Deletion>();
  const list = () => plan.load(deck.call("archive/plan_deletion", { id }));

  $effect(() => {
    if (deck.online && !plan.value) untrack(list);
  });

  async function remove() {
    // The session's page, and this dialog with it, go before the reply comes.
    const [path, after] = [view.path, ondeleted];
    try {
      await deck.call("archive/delete", { id, plan: plan.value?.id ?? "" });
    } catch (error) {
      await list();
      throw error;
    }
    if (after) after();
    else if (view.path === path) view.replace("/");
  }
</script>

<Dialog
  title="Delete the session"
  verb="Delete for good"
  grave
  {action}
  ready={!!plan.value}
  onsubmit={remove}
  {onclose}
>
  <ProblemBox problem={plan.problem} />
  {#if plan.value}
    <!-- A long list scrolls, and holds nothing else that could take the focus. -->
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="stack" role="group" aria-label="What happens" tabindex="0"><Losses plan={plan.value} /></div>
  {:else if !plan.problem}
    <p class="note" role="status">Looking at what would go…</p>
  {/if}
</Dialog>
