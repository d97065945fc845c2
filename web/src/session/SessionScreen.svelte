<!-- @component Lays out one session: its header, transcript and composer, and the panel beside them. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import ChangesPanel from "../changes/ChangesPanel.svelte";
  import Dock from "../composer/Dock.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { titleOf } from "../lib/status";
  import TerminalDock from "../terminal/TerminalDock.svelte";
  import TranscriptView from "../transcript/TranscriptView.svelte";
  import { Desk, setDesk } from "./desk.svelte";
  import Missing from "./Missing.svelte";
  import PreparationCard from "./PreparationCard.svelte";
  import Recovery from "./Recovery.svelte";
  import SessionHeader from "./SessionHeader.svelte";

  /** `taskId` puts that task in the panel, in place of the session's latest. */
  let { id, taskId }: { id: string; taskId?: string } = $props();

  const PANEL = "splashdeck.panel";
  const roomy = new MediaQuery("(width >= 72rem)");

  const desk = setDesk(new Desk(untrack(() => taskId)));
  const { conversation } = desk;
  const session = $derived(deck.sessions.get(conversation.id));
  const { transcript, controls } = $derived(conversation);
  const usually = $derived(roomy.current && localStorage.getItem(PANEL) !== "closed");
  let chosen = $state<boolean>();
  const panel = $derived(chosen ?? (taskId !== undefined || (usually && Boolean(session?.base))));

  $effect(() => {
    if (deck.online) return untrack(() => conversation.watch(id));
  });

  function togglePanel() {
    chosen = !panel;
    if (roomy.current) localStorage.setItem(PANEL, chosen ? "open" : "closed");
  }
</script>

<svelte:head>
  <title>{session?.state === "waiting" ? "● " : ""}{session ? `${titleOf(session)} · ` : ""}Splashdeck</title>
</svelte:head>

{#if conversation.problem}
  <Missing problem={conversation.problem} />
{:else if session && transcript && controls}
  {const request = $derived(transcript.pending[0])}
  <SessionHeader {session} {panel} onpanel={togglePanel} />
  {#if request && panel && !roomy.current}
    <button class="covered toned" data-tone="warn" onclick={togglePanel}>
      {session.agent_name} asks for permission. Show the request
    </button>
  {/if}
  <div class={["body", { panel }]}>
    <div class="talk">
      <TranscriptView />
      <div class="column dock">
        <PreparationCard />
        <Recovery {session} />
        <Dock />
      </div>
      <TerminalDock />
    </div>
    {#if panel}
      <div class="side">
        <ChangesPanel />
      </div>
    {/if}
  </div>
{/if}

<style>
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .covered {
    padding: 0.625rem 1rem;
    border-bottom: 1px solid var(--tone-line);
    background: var(--tone-wash);
    font-weight: 500;
  }
  .talk {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .dock {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
    min-height: 0;
    padding-bottom: 1rem;
  }
  .side {
    width: clamp(24rem, 42%, 48rem);
    border-left: var(--border);
  }
  @media (width < 72rem) {
    .panel .talk {
      display: none;
    }
    .side {
      width: 100%;
      border: 0;
    }
    .dock {
      padding-bottom: 0.75rem;
    }
  }
</style>
