<!-- @component Why a session lost its agent, and the ways to go on. -->
<script lang="ts">
  import { isTouch } from "../composer/keys";
  import { problem } from "../lib/api/problems";
  import type { Session } from "../lib/api/types";
  import { run } from "../lib/keys/offers.svelte";
  import { connectAgent, connecting } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import LazyGuide, { needsProvider } from "../providers/LazyGuide.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const INTERRUPTED = problem("This session was interrupted.", "Reconnect, or send a prompt, to go on.");

  let { session }: { session: Session } = $props();
  let guiding = $state(false);
  const attempt = $derived(connecting(session.id));
  const down = $derived(session.state === "failed" || session.state === "interrupted");
  const refusal = $derived(attempt.problem);
  const cause = $derived(down ? (session.problem ?? refusal ?? INTERRUPTED) : refusal);
  // The buttons say all that its hint does.
  const resumable = $derived(cause?.remedy === "start_fresh");
  const shown = $derived(cause && resumable ? { ...cause, hint: "" } : cause);
  // The card of the worktree's setup tells of that, and has the buttons for it.
  const unprepared = $derived(["failed", "untrusted", "running"].includes(session.preparation?.state ?? ""));
  // So does the card of a worktree that must be restored.
  const damaged = $derived(cause?.remedy === "restore");
  // And that of a usage limit.
  const limited = $derived(session.limit && cause?.remedy === "hand_off");
  const disabled = $derived(attempt.busy || !deck.online);

  $effect(() => {
    if (session.connected) attempt.problem = null;
  });

  function connect(fresh: boolean) {
    // These buttons go once it works.
    if (!isTouch()) run("composer.focus");
    void connectAgent(session.id, fresh);
  }
</script>

{#if session.limit}
  <Lazy load={() => import("../handoff/LimitCard.svelte")} props={{ session }} what="the ways to go on" />
{/if}
<!-- While the agent runs there is nothing to recover, and the end of the turn tells what went wrong. -->
<ProblemBox
  problem={session.connected || unprepared || damaged || limited ? null : shown}
  tone={session.state === "interrupted" ? "warn" : "bad"}
>
  {#if needsProvider(shown)}
    <button class="button" {disabled} onclick={() => (guiding = true)}>Choose a model…</button>
  {/if}
  <button class="button" {disabled} onclick={() => connect(false)}>Reconnect</button>
  {#if (refusal || resumable) && session.agent_session}
    <button class="button" {disabled} onclick={() => connect(true)}> Continue without the agent's memory </button>
  {/if}
</ProblemBox>
{#if guiding}<LazyGuide onclose={(chosen) => ((guiding = false), chosen && connect(false))} />{/if}
