<!-- @component The request that the agent waits on, with all that it would do. -->
<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import type { Choice, Permission, Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ToolSubject from "../transcript/ToolSubject.svelte";
  import { titleOfTool } from "../transcript/tools";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";

  // Agents order their choices differently, and a habit of pressing 1 must not grant for ever.
  const ORDER = ["allow_once", "allow_always", "reject_once", "reject_always"];

  let { session, request, others }: { session: Session; request: Permission; others: number } = $props();
  const action = new Action();
  const disabled = $derived(action.busy || !deck.online);
  const title = $derived(titleOfTool(request.tool, session.folder));
  const choices = $derived(request.choices.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind)));
  let card: HTMLElement;

  export function focus() {
    card.focus();
  }

  function answer(choice: Choice) {
    void action.run(() => deck.call("sessions/answer", { id: session.id, entry: request.id, choice: choice.id }));
  }

  function onkeydown(event: KeyboardEvent) {
    if (disabled || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !/^[1-9]$/.test(event.key))
      return;
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
    const unseen = !card.checkVisibility() || document.querySelector("dialog[open]");
    const choice = choices[Number(event.key) - 1];
    if (choice && !typing && !unseen) answer(choice);
  }
</script>

<svelte:window {onkeydown} />

<section bind:this={card} aria-label="Permission request" data-tone="warn" tabindex="-1">
  <header class="row">
    <span class="row toned"><Hand /></span>
    <h2 class="grow">{session.agent_name} asks for permission</h2>
    {#if others}<span class="note">{others} more waiting</span>{/if}
  </header>
  <div class="stack subject">
    {#if title !== request.tool.command}<p class="verbatim"><Visible text={title} /></p>{/if}
    <ToolSubject tool={request.tool} folder={session.folder} whole />
  </div>
  <footer class="stack">
    <ProblemBox problem={action.problem} />
    <div class="row choices">
      {#each choices as choice, index (index)}
        <!-- The second click of a double click would land on the next request, unread. -->
        <button
          class={["button", { primary: choice.kind === "allow_once" }]}
          {disabled}
          onclick={({ detail }) => detail < 2 && answer(choice)}
        >
          {#if index < 9}<kbd class="wide-only" aria-hidden="true">{index + 1}</kbd>{/if}
          <span><Visible text={choice.label} /></span>
        </button>
      {/each}
    </div>
  </footer>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-height: 0;
    max-height: 60dvh;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius-large);
    background: var(--tone-wash);
    box-shadow: var(--shadow);
  }
  header,
  footer {
    flex: none;
    padding: 0.625rem 0.75rem;
  }
  header {
    padding-bottom: 0.375rem;
  }
  .subject {
    grid-auto-rows: max-content;
    overflow-y: auto;
    padding-inline: 0.75rem;
    scrollbar-color: var(--ink-faint) transparent;
  }
  p {
    color: var(--ink-soft);
  }
  .choices {
    flex-wrap: wrap;
    gap: 0.375rem;
  }
  button {
    max-width: 100%;
    overflow-wrap: anywhere;
  }
  kbd {
    flex: none;
    margin-left: -0.25rem;
    background: color-mix(in srgb, currentColor 14%, transparent);
  }
</style>
