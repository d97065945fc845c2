<!-- @component A file's diff with its comments, and a cursor for the keyboard. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { isChange, isCode, type Gap, type Row } from "../lib/text/diff";
  import DiffRows from "../ui/DiffRows.svelte";
  import { anchorOf, linesLabel, numberOn, placesOf } from "./anchors";
  import CommentCard from "./CommentCard.svelte";
  import type { Comments } from "./comments.svelte";
  import GapRow, { STEP } from "./GapRow.svelte";

  interface Props {
    rows: Row[];
    path: string;
    hideCr: boolean;
    comments: Comments;
    onexpand: (gap: Gap, lines: number) => void;
  }

  const STEPS: Record<string, number> = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };

  let { rows, path, hideCr, comments, onexpand }: Props = $props();
  const id = $props.id();
  let view = $state<DiffRows>();
  /** The rows that are picked, by their places. The cursor is at `to`. */
  let pick = $state.raw<{ from: number; to: number }>();
  let pointer = "";
  let dragging = $state(false);
  /** Whether the comment that is open is on the pick, and so follows it. */
  let follows = false;

  const placed = $derived(
    comments.shown
      .filter((comment) => comment.path === path)
      .map((comment) => {
        const near = comments.placeOf(comment);
        const places = placesOf(rows, comment, near ?? comment.start);
        const start = numberOn(comment.side, rows[places[0] ?? -1]);
        // Lines that only look the same, somewhere else, are not its lines.
        const fits = comment.side === "old" || start === near || start === comment.start;
        return { comment, places: fits ? places : [], start };
      }),
  );
  const open = $derived(placed.find(({ comment }) => comment.id === comments.editing?.id));
  const astray = $derived(placed.filter(({ places }) => !places.length));
  const spoken = $derived.by(() => {
    const row = rows[pick?.to ?? -1];
    if (row?.gap) return `${row.gap.count} unchanged lines. Enter shows more.`;
    return row ? `${row.kind === "same" ? "" : row.kind} line ${row.after ?? row.before ?? ""}: ${row.text}` : "";
  });

  function isPicked(place: number): boolean {
    if (open && !dragging) return open.places.includes(place);
    return Boolean(pick && place >= Math.min(pick.from, pick.to) && place <= Math.max(pick.from, pick.to));
  }

  function comment(extended: boolean) {
    const anchor = pick && anchorOf(rows, pick.from, pick.to);
    if (anchor && extended && follows && open) comments.move(open.comment.id, anchor);
    else if (anchor) comments.begin(path, anchor);
    follows = true;
  }

  function press(event: PointerEvent, place: number) {
    pointer = event.pointerType;
    if (pointer !== "mouse" || event.button) return;
    event.preventDefault();
    dragging = true;
    pick = { from: event.shiftKey && pick ? pick.from : place, to: place };
  }

  function release(event: PointerEvent) {
    if (!dragging) return;
    dragging = false;
    comment(event.shiftKey);
  }

  /** A finger cannot drag without scrolling, so a second tap ends the range. */
  function tap(event: MouseEvent, place: number) {
    if (pointer === "mouse" && event.detail) return;
    const extended = Boolean(pick && follows && open);
    pick = { from: extended && pick ? pick.from : place, to: place };
    comment(extended);
  }

  function move(step: number, wanted: (at: number) => boolean, extend = false, align?: "center") {
    let to = pick && pick.to < rows.length ? pick.to + step : (view?.topmost() ?? 0);
    while (rows[to] && !wanted(to)) to += step;
    if (!rows[to]) return;
    pick = { from: extend && pick ? pick.from : to, to };
    follows = false;
    view?.reveal(to, align);
  }

  /** To the start of the next change, or the one before. */
  function jump(step: number) {
    const starts = (at: number) =>
      isChange(rows[at]) && !isChange(rows[at - (rows[at - 1]?.kind === "remark" ? 2 : 1)]);
    move(step, starts, false, "center");
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const step = STEPS[key];
    const gap = rows[pick?.to ?? -1]?.gap;
    if (step) move(step, (at) => rows[at]?.kind !== "remark", event.shiftKey);
    else if (key === "n" || key === "p") jump(key === "n" ? 1 : -1);
    else if (key === "enter" && gap) onexpand(gap, pick?.to === 0 ? -STEP : STEP);
    else if ((key === "enter" || key === "c") && isCode(rows[pick?.from ?? -1])) comment(false);
    else if (key === "escape" && pick) pick = undefined;
    else {
      // These scroll, and the cursor then starts again from what is in sight.
      if (/^(page|home|end| )/.test(key)) pick = undefined;
      return;
    }
    event.preventDefault();
  }

  function leave() {
    follows = false;
    view?.focus();
  }
</script>

<svelte:window onpointerup={release} onpointercancel={() => (dragging = false)} />

{#snippet margin(place: number)}
  {const anchor = $derived(anchorOf(rows, place, place))}
  <button
    class="gutter"
    tabindex="-1"
    aria-label="Comment on {anchor && linesLabel(anchor)}"
    data-place={place}
    onpointerdown={(event) => press(event, place)}
    onclick={(event) => tap(event, place)}
  >
    <Plus />
  </button>
{/snippet}

{#snippet under(place: number)}
  {#each placed.filter(({ places }) => places.at(-1) === place) as { comment, start } (comment.id)}
    <div class="under"><CommentCard {comments} {comment} {start} where="diff" onleave={leave} /></div>
  {/each}
{/snippet}

{#snippet gap(row: Row, place: number)}
  {const { gap } = $derived(row)}
  {#if gap}
    <GapRow
      {gap}
      heading={row.text}
      picked={isPicked(place)}
      first={place === 0}
      last={place === rows.length - 1}
      onexpand={(lines) => {
        pick = undefined;
        view?.focus();
        onexpand(gap, lines);
      }}
    />
  {/if}
{/snippet}

{#if astray.length}
  <div class="stack astray" role="group" aria-label="Comments on lines that are not shown">
    {#each astray as { comment } (comment.id)}<CommentCard {comments} {comment} where="diff" onleave={leave} />{/each}
  </div>
{/if}
<DiffRows
  bind:this={view}
  {rows}
  {path}
  {hideCr}
  fill
  parts={{ margin, under, gap, isPicked, kept: open?.places.at(-1) }}
  aria-describedby={id}
  {onkeydown}
  onpointerover={({ target }) => {
    const place = (target as Element).closest(".cell")?.querySelector<HTMLElement>("[data-place]")?.dataset.place;
    if (dragging && pick && place) pick = { from: pick.from, to: Number(place) };
  }}
/>
<p {id} hidden>Arrows move, Shift extends, Enter comments, and N and P go to the next and previous change.</p>
<p class="unseen" aria-live="polite">{spoken.slice(0, 300)}</p>

<style>
  .gutter {
    position: absolute;
    inset: 0;
    display: flex;
    justify-content: end;
    padding: 2px 3px;
    :global(.lucide) {
      width: 16px;
      height: 16px;
      border-radius: 4px;
      background: var(--accent);
      color: var(--on-accent);
      visibility: hidden;
    }
  }
  :global(:focus-visible .cell.picked) .gutter :global(.lucide) {
    visibility: visible;
  }
  @media (hover: hover) {
    :global(.cell:hover) .gutter :global(.lucide) {
      visibility: visible;
    }
  }
  .under,
  .astray {
    padding: 0.5rem 0.75rem;
    border-block: var(--border);
    background: var(--sunken);
  }
  .astray {
    flex: none;
    grid-auto-rows: max-content;
    max-height: 35%;
    overflow-y: auto;
    border-top: 0;
  }
</style>
