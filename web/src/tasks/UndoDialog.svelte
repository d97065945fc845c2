<script lang="ts">
  import type { Landed, Task } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import Dialog from "../ui/Dialog.svelte";

  let { task, landed, onclose }: { task: Task; landed: Landed; onclose: () => void } = $props();
  const action = new Action();
  let skipsHooks = $state(false);
  const offersSkip = $derived(skipsHooks || action.problem?.remedy === "skip_hooks");

  async function undo() {
    await deck.call("work/undo", { id: task.id, no_verify: skipsHooks });
    onclose();
  }
</script>

<Dialog title="Undo this landing?" verb="Undo" {action} onsubmit={undo} {onclose}>
  <p>
    Commit <code>{landed.commit.slice(0, 10)}</code> is taken back from <code>{landed.branch}</code>. The work is kept,
    and can land again.
  </p>
  {#if offersSkip}
    <div class="frame">
      <ChoiceRow label="Skip hooks" checked={skipsHooks} onchange={() => (skipsHooks = !skipsHooks)}>
        The evidence will say so.
      </ChoiceRow>
    </div>
  {/if}
  {#if task.queued}<p class="note" role="status">{task.queued.text}</p>{/if}
</Dialog>
