<!-- @component One revision beside the one before it. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import type { Revision, WorkPlan } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { rowsOf } from "../lib/text/diff";
  import Act from "../ui/Act.svelte";
  import DiffRows from "../ui/DiffRows.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import Critique from "./Critique.svelte";
  import Document from "./Document.svelte";
  import { saveAs } from "./files";

  let { plan, revision }: { plan: WorkPlan; revision: Revision } = $props();
  const { id } = $derived(plan);
  const { number } = $derived(revision);
  const changes = new Live(
    () => number > 1 && `${id} ${number}`,
    () => deck.call("plans/changes", { id, revision: number }),
  );
  const saving = new Action();

  const save = async () => saveAs(plan, await deck.call("design/export", { id, revision: number }), number);
</script>

<div class="stack revised">
  <ProblemBox problem={saving.problem ?? changes.problem} />
  {#if revision.note}<p class="verbatim"><span class="faint">Your note:</span> <Visible text={revision.note} /></p>{/if}
  {#if number === 1}
    <Document blueprint={revision.blueprint} />
  {:else if changes.value}
    {#each changes.value as { title, lines } (title)}
      <section class="stack part" aria-label={title}>
        <h2 class="label verbatim"><Visible text={title} oneLine /></h2>
        <div class="frame"><DiffRows rows={rowsOf(lines, NaN, NaN)} path="" /></div>
      </section>
    {:else}
      <p class="faint">Nothing changed from revision {number - 1}.</p>
    {/each}
  {/if}
  <Critique {revision} />
  <div><Act onclick={() => saving.run(save)}><Download /> Save revision {number}</Act></div>
</div>

<style>
  .revised {
    gap: 1rem;
  }
  .part {
    gap: 0.25rem;
  }
</style>
