<!-- @component The scrolling list of entries. All of a session can be scrolled to, but only what is near is loaded. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { untrack } from "svelte";
  import type { Message } from "../lib/api/types";
  import { offer, withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { PAGE_ENTRIES, pageOf } from "../lib/state/transcript";
  import { isDesign } from "../lib/status";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import { hiddenIn, spanOf } from "./aside";
  import { Following } from "./following.svelte";
  import Nearby from "./Nearby.svelte";
  import { Reading, setReading, type Target } from "./reading";
  import { ENTRY_PIXELS, spans } from "./spans";
  import { withRequests } from "./tools";
  import TranscriptPage from "./TranscriptPage.svelte";

  const SAID_MS = 2000;

  const desk = useDesk();
  const { session, transcript } = $derived(desk);
  const lastId = $derived(transcript.entries.at(-1)?.id ?? 0);
  let rewinding = $state.raw<Target | "choosing">();
  const reading = setReading(new Reading(desk, (target) => (rewinding = target)));
  const folded = $derived(session.set_aside.filter(({ first }) => !reading.isOpen(`aside ${first}`)));
  const pages = $derived(spans(1, lastId, PAGE_ENTRIES).filter((page) => hiddenIn(folded, page) < page.size));
  const lines = $derived(
    Map.groupBy(withRequests([...transcript.older, ...transcript.entries]), ({ entry }) => pageOf(entry.id)),
  );
  const reply = $derived(
    transcript.entries.findLast(
      (entry): entry is Message =>
        entry.type === "message" && entry.role === "agent" && !spanOf(session.set_aside, entry.id),
    ),
  );
  const hasReply = $derived(reply !== undefined);
  const following = new Following();
  let scroller: HTMLElement;
  let said = $state("");

  const sought = $derived(desk.layout.sought);
  $effect.pre(() => {
    if (!sought || sought.entry > untrack(() => lastId)) return;
    const [{ text }, leaving] = [sought, new AbortController()];
    following.on = false;
    untrack(() => {
      const around = spanOf(folded, sought.entry);
      if (around) reading.toggle(`aside ${around.first}`);
    });
    void import("./reveal").then(({ reveal }) => reveal(scroller, text, leaving.signal));
    return () => leaving.abort();
  });

  desk.followOutput = toEnd;
  offer("transcript.focus", () => desk.showConversation().then(() => scroller.focus()));
  offer("transcript.end", () => desk.showConversation().then(toEnd));
  offer("transcript.copy", copy, () => hasReply);
  offer(
    "session.rewind",
    () => (rewinding = "choosing"),
    () => deck.online && lastId > 0 && !session.archived,
  );

  async function copy() {
    said = await navigator.clipboard.writeText(reply?.text ?? "").then(
      () => "Copied the latest response",
      () => "The browser refused to copy",
    );
    setTimeout(() => (said = ""), SAID_MS);
  }

  // The browser would glide there, and draw all that lies between.
  function onkeydown(event: KeyboardEvent) {
    if (event.target !== scroller || event.shiftKey || !["Home", "End"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "End") toEnd();
    else scroller.scrollTop = 0;
  }

  function toEnd() {
    desk.layout.sought = undefined;
    following.resume();
  }

  function jump() {
    toEnd();
    scroller.focus();
  }
</script>

<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <section
    class={["scroller", { following: following.on }]}
    aria-label="Transcript"
    tabindex="0"
    bind:this={scroller}
    {onkeydown}
    {@attach following.attach}
  >
    <div class="column">
      {#each pages as part, index (part.first)}
        {const page = $derived(pageOf(part.first))}
        {const hidden = $derived(hiddenIn(folded, part))}
        <Nearby
          name="page {page}"
          {hidden}
          guess={(part.size - hidden) * ENTRY_PIXELS}
          keep={index >= pages.length - 2}
        >
          <TranscriptPage {page} lines={lines.get(page) ?? []} {lastId} {folded} />
        </Nearby>
      {:else}
        <div class="blank">
          <h2>What should {session.agent_name} {isDesign(session) ? "design" : "work on"}?</h2>
          <p class="faint">
            {isDesign(session)
              ? "It reads your last commit, and can change none of your files."
              : session.worktree
                ? "It works in a worktree. Its edits reach your folder when you land them."
                : "It works directly in your folder."}
          </p>
        </div>
      {/each}
      {#if session.state === "working"}<p class="working" aria-hidden="true"><i></i><i></i><i></i></p>{/if}
    </div>
  </section>
  <p class="said" aria-live="polite">
    {#if said}<span class="badge" data-tone="busy">{said}</span>{/if}
  </p>
  {#if following.away}
    {const label = "Jump to the latest"}
    <button class="button icon jump" aria-label={label} title={withShortcut(label, "transcript.end")} onclick={jump}>
      <ArrowDown />
    </button>
  {/if}
  <div class="over">
    {#if rewinding === "choosing"}
      <Lazy
        load={() => import("../rewind/Points.svelte")}
        props={{ onpick: (target: Target) => (rewinding = target), onclose: () => (rewinding = undefined) }}
        what="the list of prompts"
        modal
      />
    {:else if rewinding}
      <Lazy
        load={() => import("../rewind/RewindDialog.svelte")}
        props={{ target: rewinding, onclose: () => (rewinding = undefined) }}
        what="the rewind's preview"
        modal
      />
    {/if}
  </div>
</div>

<style>
  .transcript {
    position: relative;
    flex: 1;
    min-height: 3rem;
  }
  .transcript::after {
    content: "";
    position: absolute;
    inset: auto 0 0;
    height: 0.875rem;
    background: linear-gradient(transparent, var(--page));
    pointer-events: none;
  }
  .scroller {
    position: absolute;
    inset: 0;
    overflow-y: auto;
    outline-offset: -2px;
  }
  /* A page that is still empty would hold its own top in place, and push the text below it away. */
  .following,
  .column > :global(:not(:has(.steady))) {
    overflow-anchor: none;
  }
  .column {
    padding-block: 0.5rem 1rem;
  }
  .said,
  .over {
    position: absolute;
    top: 0.75rem;
    left: 50%;
    translate: -50%;
  }
  .blank {
    padding-top: 22dvh;
    text-align: center;
  }
  h2 {
    font-size: 1rem;
  }
  .jump {
    z-index: 1;
    position: absolute;
    bottom: 0.75rem;
    left: 50%;
    border-radius: 50%;
    translate: -50%;
  }
  .working {
    display: flex;
    gap: 3px;
    padding: 0.625rem 0;
    overflow-anchor: none;
  }
  i {
    width: 4px;
    height: 4px;
    border-radius: 50%;
    background: var(--accent);
    animation: pulse 0.7s infinite alternate;
    &:nth-child(2) {
      animation-delay: 0.2s;
    }
    &:nth-child(3) {
      animation-delay: 0.4s;
    }
  }
  @keyframes pulse {
    to {
      opacity: 0.2;
    }
  }
</style>
