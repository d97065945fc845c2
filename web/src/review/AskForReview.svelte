<!-- @component Asks this agent, or a fresh one in the same folder, to review the work. -->
<script lang="ts">
  import { Action } from "../lib/state/action.svelte";
  import { Agents } from "../lib/state/agents.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { useDesk } from "../session/desk.svelte";
  import AgentOptions from "../shell/AgentOptions.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const desk = useDesk();
  const { session } = $derived(desk);
  const agents = new Agents();
  const asking = new Action();
  const reviewers = $derived([...deck.sessions.values()].filter(({ reviews }) => reviews === session.id));
  let agent = $state("");
  const note = new Stored(`private.review.${desk.session.id}`, "");

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void asking.run(async () => {
      const asked = { id: session.id, agent: agent || null, note: note.value };
      const { id } = await deck.call("review/ask", asked);
      if (note.value === asked.note) note.clear();
      if (asked.agent) view.go(`/sessions/${id}?panel=review`);
      else desk.followOutput();
    });
  }
</script>

<form class="stack" aria-label="Ask for a review" {onsubmit}>
  <h2 class="label">Ask for a review</h2>
  <input class="field" aria-label="What to look at" placeholder="What to look at (optional)" bind:value={note.value} />
  <div class="row">
    <select class="field grow" aria-label="Reviewer" bind:value={agent}>
      <option value="">{session.agent_name}, in this conversation</option>
      <optgroup label="In a new session">
        <AgentOptions agents={agents.usable} />
      </optgroup>
    </select>
    <button class="button" disabled={asking.busy || !deck.online}>{asking.busy ? "Asking…" : "Ask"}</button>
  </div>
  <ProblemBox problem={asking.problem} />
  {#each reviewers as { id, agent_name } (id)}
    <a class="link" href="{HERE}/sessions/{id}?panel=review">Open the review by {agent_name}</a>
  {/each}
</form>
