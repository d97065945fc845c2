<!-- @component The scrolling list of entries. It follows new output only from the bottom. -->
<script lang="ts">
  import { useDesk } from "../session/desk.svelte";
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { tick } from "svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import EntryView from "./EntryView.svelte";
  import { withRequests } from "./tools";

  const NEAR_PIXELS = 24;

  const desk = useDesk();
  const { session, transcript } = $derived(desk);
  const onolder = () => desk.conversation.loadOlder();
  desk.followOutput = () => follow();
  const older = new Action();
  const lines = $derived(withRequests(transcript.entries));
  const lastId = $derived(transcript.entries.at(-1)?.id);
  let scroller: HTMLElement;
  let content: HTMLElement;
  let following = $state(true);
  let lastTop = 0;
  let lastHeight = 0;

  const atBottom = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_PIXELS;

  function follow() {
    following = true;
    scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  }

  // Growing content moves the bottom away too, and resizing moves the top, so only a plain move upwards ends the following.
  function onscroll() {
    if (atBottom()) following = true;
    else if (scroller.scrollTop < lastTop && scroller.clientHeight === lastHeight) following = false;
    lastTop = scroller.scrollTop;
    lastHeight = scroller.clientHeight;
  }

  $effect(() => {
    const observer = new ResizeObserver(() => {
      onscroll();
      if (following) follow();
    });
    observer.observe(content);
    observer.observe(scroller);
    // What the user opens should stay under the pointer, not scroll away.
    const hold = ({ target }: Event) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) following = false;
    };
    content.addEventListener("click", hold, { capture: true });
    return () => observer.disconnect();
  });

  async function loadOlder() {
    const anchor = scroller.querySelector("[data-entry]");
    const top = () => anchor?.getBoundingClientRect().top ?? 0;
    const before = top();
    following = false;
    await onolder();
    await tick();
    scroller.scrollTop += top() - before;
  }
</script>

<div class="transcript">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="scroller" aria-label="Transcript" tabindex="0" bind:this={scroller} {onscroll}>
    <div class="column" bind:this={content}>
      {#if transcript.more}
        <div class="stack older">
          <button class="button quiet" disabled={older.busy || !deck.online} onclick={() => older.run(loadOlder)}>
            Show earlier messages
          </button>
          <ProblemBox problem={older.problem} />
        </div>
      {/if}
      {#each lines as { entry, request } (entry.id)}
        <EntryView {session} {entry} {request} last={entry.id === lastId} />
      {:else}
        <div class="blank">
          <h2>What should {session.agent_name} work on?</h2>
          <p class="faint">
            {session.worktree
              ? "It works in a worktree. Its edits reach your folder when you apply them."
              : "It works directly in your folder."}
          </p>
        </div>
      {/each}
      {#if session.state === "working"}<p class="working" aria-hidden="true"><i></i><i></i><i></i></p>{/if}
    </div>
  </section>
  {#if !following}<button class="button icon jump" aria-label="Jump to the latest" onclick={follow}>
      <ArrowDown />
    </button>{/if}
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
  .column {
    padding-bottom: 1rem;
  }
  .older,
  .column > :global(:first-child) {
    margin-top: 1.25rem;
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
