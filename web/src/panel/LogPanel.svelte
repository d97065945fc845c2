<!-- @component The messages between Splashdeck and the agent. They are received only while this is in sight. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import Text from "@lucide/svelte/icons/text-align-start";
  import { untrack } from "svelte";
  import { Virtualizer, type VirtualizerHandle } from "virtua/svelte";
  import { problemOf } from "../lib/api/problems";
  import type { Frame, Problem } from "../lib/api/types";
  import { stepTo } from "../lib/keys/roving";
  import { deck } from "../lib/state/deck.svelte";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { MOST_FRAMES, withFrames } from "./frames";
  import FrameView from "./FrameView.svelte";
  import { entrance } from "./entrance";

  const SOURCES = {
    splashdeck: { icon: ArrowRight, says: "To the agent" },
    agent: { icon: ArrowLeft, says: "From the agent" },
    stderr: { icon: Text, says: "Error output" },
  };
  const PREVIEW_CHARS = 160;

  const desk = useDesk();
  const { id } = desk.session;
  const uid = $props.id();
  let frames = $state.raw<Frame[]>([]);
  let problem = $state.raw<Problem | null>(null);
  let filter = $state("");
  let opened = $state.raw<Frame>();
  let list = $state<VirtualizerHandle>();
  let height = $state(0);
  let atEnd = true;

  const inSight = $derived(desk.layout.panelInSight);
  const words = $derived(filter.toLowerCase().split(/\s+/).filter(Boolean));
  const shown = $derived(frames.filter((frame) => words.every((word) => holds(frame, word))));
  const index = $derived(shown.findIndex((frame) => frame.number === opened?.number));

  /** A word that begins with a minus must be missing. */
  function holds({ source, label, text }: Frame, word: string): boolean {
    const unwanted = /^-./.test(word);
    return (
      `${source === "stderr" ? source : ""} ${label} ${text}`.toLowerCase().includes(word.slice(+unwanted)) !== unwanted
    );
  }

  $effect(() => {
    if (!deck.online || !inSight) return;
    // A daemon that has restarted numbers its frames afresh.
    [frames, problem] = [[], null];
    const stopListening = deck.listen((event) => {
      if (event.type === "log" && event.session === id) frames = withFrames(frames, event.frames);
    });
    deck.call("log/watch", { id }).then(
      (page) => (frames = withFrames(frames, page)),
      (error) => (problem = deck.online ? problemOf(error) : null),
    );
    return () => {
      stopListening();
      // It fails only if the connection or the session is gone, and the watch with it.
      deck.call("log/unwatch", { id }).catch(() => {});
    };
  });

  $effect(() => {
    if (shown.length && atEnd && !untrack(() => opened)) list?.scrollToIndex(shown.length - 1, { align: "end" });
  });

  // An opened message takes room from the list, which learns its new height a frame later.
  $effect(() => {
    if (opened && height) requestAnimationFrame(() => index >= 0 && list?.scrollToIndex(index, { align: "nearest" }));
  });

  function onkeydown(event: KeyboardEvent) {
    const to = stepTo(event, index, shown.length, "y");
    if (to === undefined && !(event.key === "Escape" && opened)) return;
    event.preventDefault();
    opened = to === undefined ? undefined : shown[to];
  }

  /** What follows the parts that every message has. */
  const preview = ({ text }: Frame) =>
    text
      .slice(0, 2 * PREVIEW_CHARS)
      .replace(/^\{.*?"(?:params|result|error)": ?(?:\{"sessionId": ?"[^"]*", ?)?/, "")
      .replace(/^"update":\{"sessionUpdate":"[^"]*",?/, "")
      .slice(0, PREVIEW_CHARS)
      .trimEnd();
</script>

<div class="log">
  <div class="row tools">
    <input
      class="field"
      type="search"
      aria-label="Filter the log"
      placeholder="Filter, or -word to hide"
      spellcheck="false"
      autocapitalize="off"
      bind:value={filter}
    />
    <span class="note" title="The newest {MOST_FRAMES.toLocaleString('en')} at most">
      {words.length ? `${shown.length} of ` : ""}{frames.length}
    </span>
  </div>
  {#if shown.length}
    <div
      class="mono frames"
      role="listbox"
      aria-label="Protocol log"
      aria-activedescendant={index < 0 ? undefined : `${uid}-${index}`}
      tabindex="0"
      bind:clientHeight={height}
      {onkeydown}
      onscroll={({ currentTarget: box }) => (atEnd = box.scrollHeight - box.scrollTop - box.clientHeight < 40)}
      {@attach entrance}
    >
      <Virtualizer
        bind:this={list}
        data={shown}
        getKey={(frame) => frame.number}
        keepMounted={index < 0 ? [] : [index]}
      >
        {#snippet children(frame, place)}
          {const source = $derived(SOURCES[frame.source])}
          <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
          <div
            id="{uid}-{place}"
            class="row line"
            role="option"
            aria-selected={place === index}
            onclick={() => (opened = frame)}
          >
            <time class="faint" datetime={frame.at}>{new Date(frame.at).toLocaleTimeString("en-GB")}</time>
            <span
              class="row toned"
              data-tone={frame.source === "splashdeck" ? "busy" : "plain"}
              role="img"
              aria-label={source.says}
              title={source.says}
            >
              <source.icon />
            </span>
            <span class="truncate name">
              <Visible text={frame.source === "stderr" ? "stderr" : frame.label} oneLine />
            </span>
            <span class="faint grow truncate"><Visible text={preview(frame)} oneLine /></span>
          </div>
        {/snippet}
      </Virtualizer>
    </div>
  {:else}
    <div class="frames empty">
      <ProblemBox {problem} />
      {#if frames.length}
        <p class="faint">No message matches.</p>
      {:else if !problem}
        <p class="faint">Messages between Splashdeck and the agent appear here.</p>
      {/if}
    </div>
  {/if}
  <p class="note end" hidden={Boolean(opened)}>Streamed text and Base64 are left out. The log is not stored.</p>
  {#if opened}<FrameView
      frame={opened}
      source={SOURCES[opened.source].says}
      onclose={() => (opened = undefined)}
    />{/if}
</div>

<style>
  .log {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .tools {
    padding: 0.5rem 0.75rem 0.5rem 0.5rem;
    .note {
      flex: none;
    }
  }
  .frames {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    outline-offset: -2px;
  }
  .end {
    padding: 0.375rem 0.75rem;
    border-top: var(--border);
  }
  .empty {
    padding: 0.5rem 1rem;
  }
  .line {
    height: calc(var(--row-height) - 0.5rem);
    padding: 0 0.75rem;
    cursor: pointer;
    &:hover {
      background: var(--hover);
    }
    &[aria-selected="true"] {
      background: var(--page);
      box-shadow: inset 0 0 0 1px var(--accent);
    }
    :global(.lucide) {
      width: 12px;
    }
  }
  .name {
    flex: none;
    max-width: 62%;
  }
  .toned {
    flex: none;
  }
</style>
