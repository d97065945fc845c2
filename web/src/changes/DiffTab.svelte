<!-- @component One file's diff in the chosen scope, kept up to date. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import Columns from "@lucide/svelte/icons/columns-2";
  import Rows from "@lucide/svelte/icons/rows-2";
  import { offer } from "../lib/keys/offers.svelte";
  import { layout, SPLIT_WIDTH } from "../lib/text/diff-layout";
  import { entrance } from "../panel/entrance";
  import { useDesk } from "../session/desk.svelte";
  import Counts from "../ui/Counts.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import Visible from "../ui/Visible.svelte";
  import CommentCard from "./CommentCard.svelte";
  import { useChanges } from "./feed.svelte";
  import FileActions from "./FileActions.svelte";
  import FileBody from "./FileBody.svelte";
  import SendButton from "./SendButton.svelte";
  import Reverted from "./Reverted.svelte";
  import ScopeSwitch from "./ScopeSwitch.svelte";
  import { Viewed } from "./viewed.svelte";

  const LAYOUTS = [
    { value: "unified", label: "Unified", icon: Rows },
    { value: "split", label: "Split", icon: Columns },
  ] as const;

  let { path }: { path: string } = $props();
  const desk = useDesk();
  const feed = useChanges();
  const { comments } = feed;
  let section = $state<HTMLElement>();
  let width = $state(0);

  const files = $derived(feed.changes?.files ?? []);
  const place = $derived(files.findIndex((file) => file.path === path));
  const file = $derived(files[place]);
  // A file that has left the list, as after a revert, still has neighbours in it.
  const next = $derived(file ? files[place + 1] : files.find((other) => other.path > path));
  const previous = $derived(file ? files[place - 1] : files.findLast((other) => other.path < path));
  const viewed = $derived(new Viewed(feed, desk.scope, path));
  const shown = $derived(file && viewed.shown);

  $effect(() => {
    if (feed.changes && file) viewed.follow(feed.changes, file);
  });

  // A refusal was about the file that was shown then.
  $effect(() => () => (feed.reverting.problem = null));
  // A revert or an undo takes away whatever has the focus.
  $effect.pre(() => {
    if (feed.reverting.busy && section?.contains(document.activeElement)) section.focus();
  });
  // The rows come after the tab has taken the focus, and their keys should then work at once.
  $effect(() => {
    if (shown && document.activeElement === section)
      section?.querySelector<HTMLElement>(":scope > [tabindex='0']")?.focus();
  });

  function go(to: { path: string } | undefined) {
    if (to) desk.openDiff(to.path);
  }

  function onkeydown(event: KeyboardEvent) {
    if (!["[", "]"].includes(event.key) || event.metaKey || (event.target as Element).matches("textarea")) return;
    event.preventDefault();
    go(event.key === "]" ? next : previous);
  }

  offer(
    "diff.next",
    () => go(next),
    () => width > 0 && Boolean(next),
  );
  offer(
    "diff.previous",
    () => go(previous),
    () => width > 0 && Boolean(previous),
  );
  offer(
    "diff.revert",
    () => shown && feed.revert(shown.changes, shown.view.file),
    () => width > 0 && Boolean(shown) && !feed.hindrance,
  );
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys serve everything inside) -->
<section aria-label="Diff" tabindex="-1" bind:this={section} bind:offsetWidth={width} {onkeydown} {@attach entrance}>
  <header class="row">
    <div class="row name">
      <h2 class="mono verbatim">
        {#if file?.old_path}<span class="faint"><Visible text="{file.old_path} → " oneLine /></span>{/if}<Visible
          text={path}
          oneLine
        />
      </h2>
      {#if file && file.status !== "modified"}<span class="note">{file.status}</span>{/if}
      {#if file}<Counts files={[file]} />{/if}
    </div>
    {#if width >= SPLIT_WIDTH}
      <ScopeSwitch />
      <Segmented label="Layout" options={LAYOUTS} bind:value={layout.value} iconOnly />
    {/if}
    <div class="row tools">
      {#if shown}<FileActions {feed} changes={shown.changes} file={shown.view.file} />{/if}
      <button
        class="button quiet icon"
        aria-label="Previous file"
        title="Previous file ([)"
        disabled={!previous}
        onclick={() => go(previous)}
      >
        <ChevronUp />
      </button>
      <button
        class="button quiet icon"
        aria-label="Next file"
        title="Next file (])"
        disabled={!next}
        onclick={() => go(next)}
      >
        <ChevronDown />
      </button>
    </div>
  </header>
  <div class="stack notices">
    <ProblemBox problem={feed.problem ?? (file ? viewed.problem : null)} tone="plain" live={false} />
    <Reverted {feed} {path} />
  </div>
  {#if shown}
    {#key viewed}<FileBody {viewed} view={shown.view} {comments} />{/key}
  {:else}
    <div class="stack absent">
      {#if feed.changes && !file}
        <p class="faint">This file has no changes in this scope.</p>
        {#each comments.shown.filter((comment) => comment.path === path) as comment (comment.id)}
          <CommentCard {comments} {comment} where="diff" onleave={() => section?.focus()} />
        {/each}
      {/if}
    </div>
  {/if}
  <footer class="stack">
    <ProblemBox problem={comments.sending.problem} live={false} />
    <div class="row">
      <span class="note grow truncate">
        {#if file}File {(place + 1).toLocaleString("en")} of {files.length.toLocaleString("en")}{/if}
        {#if width < SPLIT_WIDTH}({desk.scope === "turn" ? "last turn" : desk.scope}){/if}
        {#if shown?.view.file.patch}
          <span class="mouse">
            · Click a line's number, or use <kbd>↑</kbd> <kbd>↓</kbd> <kbd>Enter</kbd>, to comment
          </span>
          {#if !comments.written.length}<span class="touch">· Tap a line's number to comment</span>{/if}
        {/if}
      </span>
      {#if comments.written.length}
        <SendButton {feed} />
      {:else if comments.sent}
        <span class="note">Comments {comments.sent}</span>
      {/if}
    </div>
  </footer>
</section>

<style>
  section {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 0;
    background: var(--page);
    outline: none;
  }
  header {
    flex: none;
    flex-wrap: wrap;
    gap: 0.25rem 0.5rem;
    padding: 0.375rem 0.375rem 0.375rem 0.75rem;
    border-bottom: var(--border);
  }
  .name {
    flex: 1 1 10rem;
  }
  h2 {
    min-width: 0;
    max-height: 4.5em;
    overflow: hidden;
    font-weight: 500;
  }
  .tools {
    gap: 0;
    margin-left: auto;
  }
  .notices {
    flex: none;
    padding: 0.375rem 0.75rem;
    border-bottom: var(--border);
    &:not(:has(:global(*))) {
      display: none;
    }
  }
  .absent {
    flex: 1;
    align-content: start;
    overflow-y: auto;
    padding: 1rem 0.75rem;
  }
  footer {
    flex: none;
    padding: 0.25rem 0.375rem 0.25rem 0.75rem;
    border-top: var(--border);
    .row {
      min-height: var(--control-height);
    }
  }
  @media (pointer: coarse) {
    .mouse {
      display: none;
    }
  }
  @media not (pointer: coarse) {
    .touch {
      display: none;
    }
  }
</style>
