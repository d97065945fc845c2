<!-- @component Lays out one session: its header, transcript and composer, and the panel beside them. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import ChangesPanel from "../changes/ChangesPanel.svelte";
  import Composer from "../composer/Composer.svelte";
  import { Conversation } from "../lib/state/conversation.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { titleOf } from "../lib/status";
  import TranscriptView from "../transcript/TranscriptView.svelte";
  import Missing from "./Missing.svelte";
  import PermissionCard from "./PermissionCard.svelte";
  import Recovery from "./Recovery.svelte";
  import SessionHeader from "./SessionHeader.svelte";

  /** `taskId` puts that task in the panel, in place of the session's latest. */
  let { id, taskId }: { id: string; taskId?: string } = $props();

  const PANEL = "splashdeck.panel";
  const roomy = new MediaQuery("(width >= 72rem)");

  const conversation = new Conversation();
  const session = $derived(deck.sessions.get(conversation.id));
  const { transcript, controls } = $derived(conversation);
  const task = $derived(deck.tasks.get(taskId ?? session?.task ?? ""));
  const usually = $derived(roomy.current && localStorage.getItem(PANEL) !== "closed");
  let chosen = $state<boolean>();
  const panel = $derived(chosen ?? (taskId !== undefined || (usually && Boolean(session?.base))));
  let list = $state<TranscriptView>();
  let card = $state<PermissionCard>();

  $effect(() => {
    if (deck.online) return untrack(() => conversation.watch(id));
  });

  function togglePanel() {
    chosen = !panel;
    if (roomy.current) localStorage.setItem(PANEL, chosen ? "open" : "closed");
  }

  function onsent() {
    if (!list) return;
    // A task's page is a record of that task, which new work moves past.
    if (taskId) view.go(`/sessions/${conversation.id}`);
    else list.follow();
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
      <TranscriptView bind:this={list} {session} {transcript} onolder={() => conversation.loadOlder()} />
      <div class="column dock">
        <Recovery {session} />
        {#if request}
          {#key request.id}
            <PermissionCard bind:this={card} {session} {request} others={transcript.pending.length - 1} />
          {/key}
        {/if}
        <Composer {session} {controls} {onsent} onescape={() => card?.focus()} />
      </div>
    </div>
    {#if panel}
      <div class="side">
        <ChangesPanel {session} {task} pinned={taskId !== undefined} revision={conversation.revision} />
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
