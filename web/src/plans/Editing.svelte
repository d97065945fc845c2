<!-- @component Edits a plan's last revision. What is typed is kept, whatever becomes of the plan, until it is stored or discarded. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import { tick, untrack } from "svelte";
  import type { WorkPlan } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { editOf, saveAs } from "./files";
  import PlanText from "./PlanText.svelte";

  let { plan, onstored }: { plan: WorkPlan; onstored: () => void } = $props();
  const id = untrack(() => plan.id);
  const stored = editOf(id);
  const action = new Action();
  const last = $derived(plan.revisions.at(-1)?.number ?? 0);
  const exported = new Live(() => last, exportLast);
  const edit = $derived(stored.value);
  const shown = $derived(edit ?? exported.value);
  const outdated = $derived(edit !== null && edit.revision !== last);
  const fixed = $derived(plan.terms !== null || plan.state === "cancelled");
  let sheet = $state<PlanText>();
  let discarding = $state(false);

  async function exportLast() {
    const revision = last;
    return { revision, text: await deck.call("design/export", { id, revision }) };
  }

  function write(text: string) {
    if (text === exported.value?.text) stored.clear();
    else stored.value = { revision: shown?.revision ?? last, text };
  }

  async function store() {
    const [text, revision] = [edit?.text ?? "", last];
    if (await sheet?.check()) return tick().then(sheet?.goToFault);
    await deck.call("design/edit", { id, revision, text, critique: null });
    if (edit && edit.text !== text) return void (stored.value = { ...edit, revision: last });
    stored.clear();
    onstored();
  }
</script>

<div class="stack">
  <ProblemBox problem={exported.problem} />
  {#if edit && plan.terms}
    <p class="toned" data-tone="warn">
      The plan was started without this edit of yours. You can still save it as a file.
    </p>
  {:else if outdated}
    <p class="toned" data-tone="warn">
      You began this edit on revision {edit?.revision}. Storing it leaves out what has changed since, up to revision {last}.
    </p>
  {/if}
  {#if shown}
    {const { text } = $derived(shown)}
    <PlanText bind:this={sheet} bind:text={() => text, write} readonly={fixed} />
    <ProblemBox problem={action.problem} />
    <div class="row wrap">
      <Act onclick={() => saveAs(plan, text)}><Download /> Save as a file</Act>
      <span class="note grow">
        {#if stored.unsaved}This edit is too large to survive a reload.{:else if edit}Edited, and not yet stored.{/if}
      </span>
      {#if edit}<Act onclick={() => (discarding = true)}>Discard the edit…</Act>{/if}
      {#if !fixed}
        <Act primary off={!edit || action.busy} onclick={() => action.run(store)}>Store as revision {last + 1}</Act>
      {/if}
    </div>
  {/if}
</div>

{#if discarding}
  <Dialog
    title="Discard your edit?"
    verb="Discard"
    grave
    action={new Action()}
    onsubmit={async () => (stored.clear(), (discarding = false))}
    onclose={() => (discarding = false)}
  >
    <p>The text goes back to revision {last}.</p>
  </Dialog>
{/if}

<style>
  .grow {
    min-width: fit-content;
  }
</style>
