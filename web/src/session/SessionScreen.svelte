<!-- @component Lays out one session: its conversation, the side panel, and the terminal under both. -->
<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import { untrack } from "svelte";
  import Dock from "../composer/Dock.svelte";
  import { offer, run } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { titleOf } from "../lib/status";
  import { PANELS, type PanelId } from "../panel/address";
  import Divider from "../panel/Divider.svelte";
  import { rememberLayout } from "../panel/remember.svelte";
  import SidePanel from "../panel/SidePanel.svelte";
  import TerminalDock from "../terminal/TerminalDock.svelte";
  import TranscriptView from "../transcript/TranscriptView.svelte";
  import { Desk, setDesk } from "./desk.svelte";
  import Missing from "./Missing.svelte";
  import PreparationCard from "./PreparationCard.svelte";
  import Recovery from "./Recovery.svelte";
  import SessionHeader from "./SessionHeader.svelte";

  /** `taskId` puts that task in the panel, in place of the session's latest. */
  let { id, taskId }: { id: string; taskId?: string } = $props();

  /** The side panel's usual part of the width, in percent. Open files need more of it than lists do. */
  const SHARES = { lists: 38, tabs: 64 };

  const desk = setDesk(new Desk(untrack(() => taskId)));
  const { conversation, layout } = desk;
  const session = $derived(deck.sessions.get(conversation.id));
  const { transcript, controls } = $derived(conversation);
  const loaded = $derived(Boolean(session && transcript && controls && !conversation.problem));
  const holding = $derived(layout.tabs.length ? "tabs" : "lists");
  let share = $derived(Number(localStorage.getItem(`splashdeck.panel.${holding}`)) || SHARES[holding]);
  /** The side panel waits until the conversation has been drawn. */
  let drawn = $state(false);

  rememberLayout(desk);

  $effect(() => {
    if (deck.online) return untrack(() => conversation.watch(id));
  });
  $effect(() => {
    if (loaded) requestAnimationFrame(() => setTimeout(() => (drawn = true)));
  });
  $effect(() => {
    if (drawn && deck.online) return untrack(() => desk.files.start(conversation.id));
  });

  for (const panel of Object.keys(PANELS) as PanelId[]) offer(`panel.${panel}`, () => layout.show(panel), () => loaded);
  offer("panel.toggle", togglePanel, () => loaded);
  offer("tab.next", () => layout.step(1), () => layout.tabs.length > 0);
  offer("tab.previous", () => layout.step(-1), () => layout.tabs.length > 0);
  offer("tab.close", closeTab, () => layout.open && layout.tab !== undefined);

  const focusIsInPanel = () => Boolean(document.activeElement?.closest(".side-panel"));

  function togglePanel() {
    const leaving = focusIsInPanel();
    layout.toggle();
    if (leaving) void desk.showConversation().then(() => run("composer.focus"));
  }

  function closeTab() {
    if (focusIsInPanel()) layout.summons++;
    if (layout.tab) layout.close(layout.tab);
  }

  function resize(to: number | null) {
    share = to ?? SHARES[holding];
    localStorage.setItem(`splashdeck.panel.${holding}`, String(share));
  }
</script>

<svelte:head>
  <title>{session?.state === "waiting" ? "● " : ""}{session ? `${titleOf(session)} · ` : ""}Splashdeck</title>
</svelte:head>
<!-- Ignored files are not watched, and the user may have edited one elsewhere. -->
<svelte:window onfocus={() => desk.files.revision++} />

{#if conversation.problem}
  <Missing problem={conversation.problem} />
{:else if session && transcript && controls}
  {const request = $derived(transcript.pending[0])}
  <SessionHeader />
  <div role="status">
    {#if request && layout.covering}
      <button class="row waiting toned" data-tone="warn" onclick={() => desk.showConversation().then(() => run("request.focus"))}>
        <Hand />
        {session.agent_name}
        {request.type === "permission" ? "asks for permission" : "has a question"}. Show the request
      </button>
    {/if}
  </div>
  <div class={["body", { covered: layout.covering }]}>
    <div class="talk" inert={layout.covering}>
      <TranscriptView />
      <div class="column dock">
        <PreparationCard />
        <Recovery {session} />
        <Dock />
      </div>
    </div>
    {#if layout.open}
      {#if !layout.covering}<Divider {share} onshare={resize} />{/if}
      <div class="side" style:--share="{share}%">{#if drawn}<SidePanel />{/if}</div>
    {/if}
  </div>
  <TerminalDock />
{/if}

<style>
  .body {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  .waiting {
    width: 100%;
    padding: 0.625rem 1rem;
    border-bottom: 1px solid var(--tone-line);
    background: var(--tone-wash);
    font-weight: 500;
    outline-offset: -2px;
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
    flex: none;
    width: clamp(22rem, var(--share), 100% - 23rem);
    background: var(--sunken);
  }
  /* The conversation keeps its size, and so its place, while it is covered. */
  .covered {
    .talk {
      visibility: hidden;
      opacity: 0;
    }
    .side {
      position: absolute;
      inset: 0;
      width: auto;
    }
  }
  @media (width < 48rem) {
    .dock {
      padding-bottom: 0.75rem;
    }
  }
</style>
