<script lang="ts">
  import Circle from "@lucide/svelte/icons/circle";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import type { Plan } from "../lib/api/types";

  const MARKS = {
    pending: { icon: Circle, tone: "plain", label: "To do" },
    in_progress: { icon: CircleDot, tone: "busy", label: "In progress" },
    completed: { icon: CircleCheck, tone: "good", label: "Done" },
  };

  let { plan }: { plan: Plan } = $props();
  const done = $derived(plan.items.filter(({ status }) => status === "completed").length);
</script>

<div class="frame">
  <p class="row"><span class="label">Plan</span> <span class="note">{done} of {plan.items.length} done</span></p>
  <ul class="plain-list">
    {#each plan.items as { text, status }, index (index)}
      {const mark = $derived(MARKS[status])}
      <li class={{ faint: status === "completed" }}>
        <span class="toned" data-tone={mark.tone} role="img" aria-label={mark.label}><mark.icon /></span>
        <span class="verbatim">{text}</span>
      </li>
    {/each}
  </ul>
</div>

<style>
  .frame {
    padding: 0.5rem 0.75rem;
  }
  li {
    display: flex;
    gap: 0.5rem;
    margin-top: 0.25rem;
  }
  .toned {
    display: flex;
    padding-top: 2px;
  }
</style>
