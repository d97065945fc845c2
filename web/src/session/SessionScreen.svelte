<!-- @component Lays out one session: its conversation, the side panel, and the terminal under both. -->
<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import { untrack } from "svelte";
  import ArchiveCard from "../archive/ArchiveCard.svelte";
  import Dock from "../composer/Dock.svelte";
  import HistoryCard from "../history/HistoryCard.svelte";
  import { offer, run } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { isDesign } from "../lib/status";
  import { PANELS, type PanelId } from "../panel/address";
  import { rememberLayout } from "../panel/remember.svelte";
  import SidePanel from "../panel/SidePanel.svelte";
  import TerminalDock from "../terminal/TerminalDock.svelte";
  import TranscriptView from "../transcript/TranscriptView.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import Splitter from "../ui/Splitter.svelte";
  import { Desk, setDesk } from "./desk.svelte";
  import Missing from "./Missing.svelte";
  import PreparationCard from "./PreparationCard.svelte";
  import Recovery from "./Recovery.svelte";
  import SessionHeader from "./SessionHeader.svelte";

  let { id }: { id: string } = $props();

  /** The side panel's usual part of the width, which is greater with open tabs than with lists alone. */
  const SHARES = { lists: 0.38, tabs: 0.55 };
  const LEAST_PIXELS = 368;

  const desk = setDesk(new Desk());
  const { conversation, layout } = desk;
  const session = $derived(deck.sessions.get(conversation.id));
  const { transcript, controls } = $derived(conversation);
  const loaded = $derived(Boolean(session && transcript && controls && !conversation.problem));
  const archived = $derived(Boolean(session?.archived));
  const holding = $derived(layout.tabs.length ? "tabs" : "lists");
  const share = $derived(new Stored(`panel.${holding}`, SHARES[holding]));
  let width = $state(0);
  let finding = $state(false);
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
    if (!drawn || !deck.online) return;
    if (!archived) return untrack(() => desk.files.start(conversation.id));
    untrack(() => desk.files.revision++);
  });

  for (const panel of Object.keys(PANELS) as PanelId[])
    offer(
      `panel.${panel}`,
      () => layout.show(panel),
      () => loaded && layout.panels.includes(panel),
    );
  offer("panel.toggle", togglePanel, () => loaded);
  offer(
    "file.open",
    () => (finding = true),
    () => loaded && deck.online && !archived,
  );
  offer(
    "tab.next",
    () => layout.step(1),
    () => layout.tabs.length > 0,
  );
  offer(
    "tab.previous",
    () => layout.step(-1),
    () => layout.tabs.length > 0,
  );
  offer("tab.close", closeTab, () => layout.open && layout.tab !== undefined);

  // It is nowhere once the element that had it is gone.
  const focusIsInPanel = () => Boolean(document.activeElement?.matches("body, .side-panel *"));

  function togglePanel() {
    const leaving = layout.open && focusIsInPanel();
    layout.toggle();
    if (leaving) void desk.showConversation().then(() => run("composer.focus"));
  }

  function closeTab() {
    if (focusIsInPanel()) layout.summoned = true;
    if (layout.tab) layout.close(layout.tab);
  }
</script>

<!-- Ignored files are not watched, and the user may have edited one elsewhere. -->
<svelte:window onfocus={() => desk.files.revision++} />

{#if conversation.problem}
  <Missing problem={conversation.problem} />
{:else if session && transcript && controls}
  {const request = $derived(transcript.pending[0])}
  <SessionHeader />
  <div role="status">
    {#if request && layout.covering}
      <button
        class="row waiting toned"
        data-tone="warn"
        onclick={() => desk.showConversation().then(() => run("request.focus"))}
      >
        <Hand />
        {request.type === "question" && request.ours ? "Splashdeck" : session.agent_name}
        {request.type === "permission" ? "asks for permission" : "has a question"}. Show the request
      </button>
    {/if}
  </div>
  <div class={["body", { covered: layout.covering }]} bind:clientWidth={width}>
    <div class="talk" inert={layout.covering}>
      <TranscriptView />
      <div class="column dock">
        <ArchiveCard />
        <HistoryCard />
        {#if !archived && !session.history.deleted}
          <PreparationCard />
          <Recovery {session} />
          {#if isDesign(session)}<Lazy
              load={() => import("../plans/DesignBar.svelte")}
              what="the design's buttons"
            />{/if}
          <Dock />
        {/if}
      </div>
    </div>
    {#if layout.open}
      {#if !layout.covering && width}
        <Splitter
          label="Width of the side panel"
          pane="right"
          value={share.value * width}
          min={LEAST_PIXELS}
          max={width - LEAST_PIXELS}
          initial={SHARES[holding] * width}
          onchange={(pixels) => (share.value = pixels / width)}
        />
      {/if}
      <div class="side" style:--share={share.value} style:--least="{LEAST_PIXELS}px">
        {#if drawn}<SidePanel />{/if}
      </div>
    {/if}
  </div>
  {#if !archived}<TerminalDock />{/if}
  {#if finding}
    <Lazy
      load={() => import("../files/QuickOpen.svelte")}
      props={{ onclose: () => (finding = false) }}
      what="the file finder"
      modal
    />
  {/if}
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
    width: clamp(var(--least), var(--share) * 100%, 100% - var(--least));
    border-left: var(--border);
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
      border: 0;
    }
  }
  @media (width < 48rem) {
    .dock {
      padding-bottom: 0.75rem;
    }
  }
</style>
