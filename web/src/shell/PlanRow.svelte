<script lang="ts">
  import Workflow from "@lucide/svelte/icons/workflow";
  import type { WorkPlan } from "../lib/api/types";
  import { MARKS, planTitle, progressOf } from "../lib/status";
  import StatusMark from "../ui/StatusMark.svelte";
  import type { Outline } from "./outline.svelte";
  import SideRow from "./SideRow.svelte";

  let { outline, plan, tabindex }: { outline: Outline; plan: WorkPlan; tabindex: number } = $props();
  const { shelf } = $derived(outline);
  const status = $derived(MARKS[shelf.standings.plan(plan).status]);
  const current = $derived(plan.id === outline.plan?.id);
</script>

<SideRow id={plan.id} href="{shelf.base}/plans/{plan.id}" title={planTitle(plan)} {current} {tabindex}>
  {#snippet mark()}<StatusMark {status} iconOnly />{/snippet}
  {#snippet badge()}<Workflow class="faint" />{/snippet}
  {plan.state === "review" ? "" : "Plan · "}{progressOf(plan) || status.label}
</SideRow>
