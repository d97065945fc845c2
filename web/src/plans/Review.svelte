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
  import { MARKS } from "../lib/status";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";

  let { plan, onedit }: { plan: WorkPlan; onedit: () => void } = $props();
  const { id } = $derived(plan);
  const action = new Action();
  const revising = new Action();
  const note = $derived(new Stored(`private.revise.${id}`, ""));
  const revision = $derived(plan.revisions.at(-1));
  const { status, acts, primary, objection } = $derived(deck.standings.plan(plan));
  const asks = $derived(acts.includes("cancel") && deck.sessions.get(plan.design ?? "")?.state === "waiting");
  let noting = $state(false);

  const approve = () => (view.dialog = { name: "approve", plan: id });
  const critique = () => action.run(() => deck.call("design/critique", { id }));
  const cancel = () => action.run(() => deck.call("work/cancel", { id }));

  async function revise() {
    await deck.call("design/revise", { id, note: note.value });
    note.clear();
    noting = false;
  }

  offer("plan.approve", approve, () => deck.online && acts.includes("approve"));
</script>

<div class="row" role="status">
  <StatusMark status={MARKS[status]} />
  {#if revision}<span class="faint">Revision {revision.number}, by {revision.author || "you"}</span>{/if}
</div>
{#if asks}<a class="link" href="{HERE}/sessions/{plan.design}">Answer the agent</a>{/if}
{#if plan.state === "critiquing" && plan.critic_session}<a class="link" href="{HERE}/sessions/{plan.critic_session}">
    Watch the critic
  </a>{/if}
<ProblemBox problem={action.problem ?? plan.problem} />
<ProblemBox problem={objection} tone="warn" live={false} />
<div class="row wrap">
  {#if acts.includes("cancel")}<Act data-main off={action.busy} onclick={cancel}><Square /> Cancel</Act>{/if}
  {#if acts.includes("revise")}<Act primary={primary === "revise"} onclick={() => (noting = true)}>Revise…</Act>{/if}
  {#if primary === "edit"}<Act primary onclick={onedit}>Edit it</Act>{/if}
  {#if acts.includes("critique")}
    <Act primary={primary === "critique"} off={action.busy} onclick={critique}>Critique</Act>
  {/if}
  {#if acts.includes("discard")}<Act off={action.busy} onclick={cancel}>Discard</Act>{/if}
  {#if acts.includes("approve")}
    <span class="grow"></span>
    <Act primary={primary === "approve"} data-main onclick={approve}>Approve{objection ? " anyway" : ""}…</Act>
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
