<!-- @component Where a plan stands before it has been started, and what can be done about it. -->
<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import type { WorkPlan } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { planStatus } from "../lib/status";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import { objectionTo } from "./objection.svelte";
  import { isDrafting } from "./parts";

  let { plan }: { plan: WorkPlan } = $props();
  const { id } = $derived(plan);
  const action = new Action();
  const revising = new Action();
  const note = $derived(new Stored(`private.revise.${id}`, ""));
  const revision = $derived(plan.revisions.at(-1));
  const objection = objectionTo(() => plan);
  const blocked = $derived(objection.value !== null);
  const asks = $derived(isDrafting(plan) && deck.sessions.get(plan.design ?? "")?.state === "waiting");
  let noting = $state(false);

  const approve = () => (view.dialog = { name: "approve", plan: id });
  const cancel = () => action.run(() => deck.call("work/cancel", { id }));

  async function revise() {
    await deck.call("design/revise", { id, note: note.value });
    note.clear();
    noting = false;
  }

  offer("plan.approve", approve, () => deck.online && revision !== undefined && plan.state === "review");
</script>

<div class="row" role="status">
  <StatusMark status={planStatus(plan, undefined)} />
  {#if revision}<span class="faint">Revision {revision.number}, by {revision.author || "you"}</span>{/if}
</div>
{#if asks}<a class="link" href="{HERE}/sessions/{plan.design}">Answer the agent</a>{/if}
{#if plan.state === "critiquing" && plan.critic_session}<a class="link" href="{HERE}/sessions/{plan.critic_session}">
    Watch the critic
  </a>{/if}
<ProblemBox problem={action.problem ?? plan.problem} />
<ProblemBox problem={objection.value} tone="warn" live={false} />
<div class="row wrap">
  {#if isDrafting(plan)}
    <Act data-main off={action.busy} onclick={cancel}><Square /> Cancel</Act>
  {:else if revision && plan.state === "review"}
    {#if plan.design}<Act primary={blocked && Boolean(revision.critique)} onclick={() => (noting = true)}>
        Revise…
      </Act>{/if}
    {#if !revision.critique}
      <Act primary={blocked} off={action.busy} onclick={() => action.run(() => deck.call("design/critique", { id }))}>
        Critique
      </Act>
    {/if}
    {#if !plan.design}<Act off={action.busy} onclick={cancel}>Discard</Act>{/if}
    <span class="grow"></span>
    <Act primary={!blocked} data-main onclick={approve}>{blocked ? "Approve anyway…" : "Approve…"}</Act>
  {/if}
</div>

{#if noting}
  <Dialog title="Revise the plan" verb="Revise" action={revising} onsubmit={revise} onclose={() => (noting = false)}>
    <label class="stack">
      <span class="label">A note for the drafter, who gets the critique too</span>
      <textarea class="field" rows="4" placeholder="Optional" bind:value={note.value}></textarea>
    </label>
  </Dialog>
{/if}

<style>
  textarea {
    resize: none;
  }
</style>
