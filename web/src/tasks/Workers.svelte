<!-- @component Who has had a task, why each was chosen, and why it left them. -->
<script lang="ts">
  import type { Explanation, Task } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import Visible from "../ui/Visible.svelte";

  let { task, explanation }: { task: Task; explanation: Explanation } = $props();
  const turns = $derived([
    ...task.former,
    { agent: task.worker || task.contract.agent, session: task.session, reason: "" },
  ]);
  const choices = $derived(
    explanation.evidence.flatMap((piece) => (piece.type === "route" ? piece.considered.slice(0, 1) : [])),
  );
</script>

<section class="stack" aria-label="Workers">
  <h2 class="label">{task.contract.routed ? "Chosen by Splashdeck" : "Workers"}</h2>
  {#each turns as { agent, session, reason } (session)}
    {const choice = $derived(choices.findLast((each) => each.eligible && each.profile.agent === agent))}
    <div>
      <a class="link" href="{HERE}/sessions/{session}">{choice?.profile.name ?? agent}</a>
      {#if choice}<p class="note verbatim">{choice.reason}</p>{/if}
      {#if reason}<p class="verbatim"><Visible text={reason} /></p>{/if}
    </div>
  {/each}
</section>

<style>
  a {
    font-size: inherit;
  }
</style>
