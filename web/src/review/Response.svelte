<!-- @component The agent's latest response. A reviewer's can be handed to the author. -->
<script lang="ts">
  import CornerUpLeft from "@lucide/svelte/icons/corner-up-left";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Markdown from "../transcript/Markdown.svelte";
  import CopyButton from "../ui/CopyButton.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { text }: { text: string } = $props();
  const desk = useDesk();
  const author = $derived(deck.sessions.get(desk.session.reviews ?? ""));
  const sending = new Action();

  async function handBack() {
    const { id } = await deck.call("review/return", { id: desk.session.id });
    view.go(`/sessions/${id}`);
  }
</script>

<div class="stack">
  <div class="row">
    <h2 class="label grow">Latest response</h2>
    {#if text}<CopyButton {text} label="Copy the response" />{/if}
  </div>
  {#if text}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="frame words" tabindex="0" role="group" aria-label="Latest response"><Markdown {text} /></div>
  {:else}
    <p class="note">{desk.session.agent_name} has said nothing in this turn.</p>
  {/if}
  <!-- Until a fork has had a turn, the response is its parent's. -->
  {#if author && text && desk.session.outcome}
    <div class="row">
      <button
        class="button"
        disabled={sending.busy || !deck.online || desk.session.state !== "idle"}
        onclick={() => sending.run(handBack)}
      >
        <CornerUpLeft /> Send these findings to {author.agent_name}
      </button>
    </div>
    <ProblemBox problem={sending.problem} />
  {/if}
</div>

<style>
  .words {
    max-height: 16rem;
    overflow-y: auto;
    padding: 0.625rem 0.75rem;
  }
</style>
