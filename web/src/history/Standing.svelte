<!-- @component Says that a session is lent or read-only, or that its conversation has gone on at the agent. -->
<script lang="ts">
  import { problem } from "../lib/api/problems";
  import { onOffer, run } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { isBusy } from "../lib/status";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const WAYS_ON = { "session.fork": "Fork", "session.handoff": "Hand off" } as Record<string, string>;

  const desk = useDesk();
  const { session } = $derived(desk);
  const action = new Action();

  async function refresh() {
    const { id, connected } = session;
    if (connected) await deck.call("sessions/disconnect", { id });
    await deck.call("history/refresh", { id });
    desk.compose("");
  }
</script>

{#if session.lent}
  <ProblemBox
    problem={problem(
      `This session is open in ${session.agent_name}'s own terminal interface.`,
      "It takes prompts here again once you leave that. What is said there is not recorded.",
    )}
    tone="plain"
  />
{:else if session.history.deleted}
  <ProblemBox
    problem={problem(
      "This transcript is read-only.",
      `${session.agent_name}'s history of it was deleted. A new session can go on from it.`,
    )}
    tone="plain"
    live={false}
  >
    {#each onOffer().filter((id) => id in WAYS_ON) as id (id)}
      <button class="button" onclick={() => run(id)}>{WAYS_ON[id]}</button>
    {/each}
  </ProblemBox>
{:else}
  <ProblemBox
    problem={action.problem ?? problem("New activity at the agent", "The conversation has gone on outside Splashdeck.")}
    tone={action.problem ? "bad" : "warn"}
  >
    <button
      class="button"
      disabled={action.busy || isBusy(session) || !deck.online}
      onclick={() => action.run(refresh)}
    >
      {action.busy ? "Refreshing…" : session.connected ? "Disconnect and refresh" : "Refresh from agent"}
    </button>
  </ProblemBox>
{/if}
