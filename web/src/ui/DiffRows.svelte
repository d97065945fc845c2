<!-- @component The rows of a diff, unified or split. A long one draws only what is in sight. -->
<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";
  import { Virtualizer, type VirtualizerHandle } from "virtua/svelte";
  import { offer } from "../lib/keys/offers.svelte";
  import { languageOf } from "../lib/text/colour";
  import { sideBySide, type Line, type Row } from "../lib/text/diff";
  import { codeBetween, pointOf } from "../lib/text/diff-copy";
  import { layout, SPLIT_WIDTH, switchLayout } from "../lib/text/diff-layout";
  import { Marks } from "../lib/text/diff-marks";
  import type { DiffParts } from "./diff-parts";
  import DiffLine from "./DiffLine.svelte";

  interface Props extends HTMLAttributes<HTMLDivElement> {
    rows: Row[];
    /** Gives the language. */
    path: string;
    /** Takes its parent's height. */
    fill?: boolean;
    hideCr?: boolean;
    parts?: DiffParts;
  }

  const MOST_DRAWN = 500;

  let { rows, path, fill = false, hideCr = false, parts, ...attributes }: Props = $props();
  let box = $state<HTMLDivElement>();
  let list = $state<VirtualizerHandle>();
  let width = $state(0);
  /** The side of a split that a selection is in, and the lines of its ends. */
  let side = $state(1);
  let selected = $state.raw<number[]>([]);

  const marks = $derived(new Marks(rows, languageOf(path)));
  const hasBoth = $derived(["added", "removed"].every((other) => rows.some((r) => isOnSide(r, other))));
  const split = $derived(layout.value === "split" && width >= SPLIT_WIDTH && hasBoth);
  const lines = $derived(split ? sideBySide(rows) : rows.map((row): Line => [row]));
  const long = $derived(rows.length > MOST_DRAWN);
  const highest = $derived(rows.reduce((most, row) => Math.max(most, row.before ?? 0, row.after ?? 0), 10));
  const keptLine = $derived(long && parts?.kept !== undefined ? [lineOf(parts.kept)] : []);
  const kept = $derived([...selected, ...keptLine].filter((line) => line >= 0));

  offer("diff.layout", switchLayout, () => width >= SPLIT_WIDTH);

  function isOnSide(row: Row, kind: string): boolean {
    return row.kind === "same" || row.kind === kind;
  }

  function lineOf(place: number): number {
    const row = rows[place];
    return split ? lines.findIndex((line) => row && line.includes(row)) : place;
  }

  export function reveal(place: number, align: "nearest" | "center" = "nearest"): void {
    if (list && long) list.scrollToIndex(lineOf(place), { align });
    else box?.querySelector(`[data-line="${lineOf(place)}"]`)?.scrollIntoView({ block: align });
  }

  export function focus(): void {
    box?.focus({ preventScroll: true });
  }

  /** The place of the first row in sight. */
  export function topmost(): number {
    const top = box?.getBoundingClientRect().top ?? 0;
    const drawn = [...(box?.querySelectorAll<HTMLElement>("[data-line]") ?? [])];
    const first = drawn.find((line) => line.getBoundingClientRect().top >= top - 1);
    const row = lines[Number(first?.dataset.line)]?.find(Boolean);
    return row ? marks.placeOf(row) : 0;
  }

  function ends() {
    const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
    if (!range || range.collapsed || !box?.contains(range.commonAncestorContainer)) return [];
    return [pointOf(range.startContainer, range.startOffset, side), pointOf(range.endContainer, range.endOffset, side)];
  }

  function copy(event: ClipboardEvent) {
    const [from, to] = ends();
    if (!from || !to || document.activeElement instanceof HTMLTextAreaElement) return;
    event.clipboardData?.setData("text/plain", codeBetween(lines, side, from, to));
    event.preventDefault();
  }

  function chooseSide({ target, shiftKey }: PointerEvent) {
    const cell = (target as Element).closest<HTMLElement>("[data-side]");
    if (cell && !shiftKey) side = Number(cell.dataset.side);
  }
</script>

<svelte:document oncopy={copy} onselectionchange={() => long && (selected = ends().map((end) => end?.line ?? -1))} />

<!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the focus) -->
<div
  role="group"
  aria-label="Diff of {path}"
  tabindex={long || fill ? 0 : undefined}
  {...attributes}
  class={["rows mono", { long, fill }]}
  data-selecting={side}
  style:--digits={String(highest).length}
  bind:this={box}
  bind:offsetWidth={width}
  onpointerdowncapture={chooseSide}
>
  {#if long}
    <Virtualizer bind:this={list} data={lines} itemSize={20} keepMounted={kept}>
      {#snippet children(line, index)}<DiffLine {line} {index} {marks} {hideCr} {parts} />{/snippet}
    </Virtualizer>
  {:else}
    {#each lines as line, index (index)}<DiffLine {line} {index} {marks} {hideCr} {parts} />{/each}
  {/if}
</div>

<style>
  .rows {
    --diff-line: 1.25rem;
    position: relative;
    line-height: var(--diff-line);
    outline-offset: -2px;
  }
  .long {
    max-height: 60dvh;
    overflow-y: auto;
  }
  .fill {
    flex: 1;
    min-height: 0;
    max-height: none;
    overflow-y: auto;
    @media (pointer: coarse) {
      --diff-line: 1.5rem;
    }
  }
  [data-selecting="0"] :global([data-side="1"]),
  [data-selecting="1"] :global([data-side="0"]) {
    user-select: none;
  }
</style>
