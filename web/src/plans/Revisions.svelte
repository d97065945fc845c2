<!-- @component Each revision of a plan, the newest first, with what it changed and what its critic said. -->
<script lang="ts">
  import type { WorkPlan } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { count, when } from "../lib/text/format";
  import Fold from "../ui/Fold.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Revised from "./Revised.svelte";

  let { plan }: { plan: WorkPlan } = $props();
  const last = $derived(plan.revisions.at(-1)?.number ?? 0);
  const { id } = $derived(plan);
  const whole = new Live(
    () => last > 1 && `${id} ${last}`,
    () => deck.call("plans/get", { id }),
  );
  const earlier = $derived(whole.value?.id === id ? whole.value.revisions.filter(({ number }) => number < last) : []);
</script>

<ProblemBox problem={whole.problem} />
<ol class="stack plain-list" aria-label="Revisions">
  {#each [...earlier, ...plan.revisions].toReversed() as revision, index (revision.number)}
    {const { number, author, at, critique, blueprint } = $derived(revision)}
    <li>
      <Fold open={index === 0}>
        {#snippet summary()}
          <strong>Revision {number}</strong>
          <span class="note grow truncate">
            by {author || "you"} · {when(at)} · {count(blueprint.tasks.length, "task")} ·
            {critique ? count(critique.concerns.length, "concern") : "not critiqued"}
          </span>
        {/snippet}
        <Revised {plan} {revision} />
      </Fold>
    </li>
  {/each}
</ol>

<style>
  ol {
    --fold-indent: 0;
  }
  strong {
    flex: none;
  }
</style>
