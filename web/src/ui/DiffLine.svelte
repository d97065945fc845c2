<!-- @component One line of a diff: a row, or two side by side. -->
<script lang="ts">
  import { isCode, type Line } from "../lib/text/diff";
  import type { Marks } from "../lib/text/diff-marks";
  import type { DiffParts } from "./diff-parts";
  import DiffCode from "./DiffCode.svelte";
  import Visible from "./Visible.svelte";

  interface Props {
    line: Line;
    index: number;
    marks: Marks;
    hideCr: boolean;
    parts?: DiffParts;
  }

  const SIGNS: Record<string, string> = { added: "+", removed: "−" };

  let { line, index, marks, hideCr, parts }: Props = $props();
  const split = $derived(line.length === 2);
  const places = $derived(line.map((row) => (row ? marks.placeOf(row) : -1)));
</script>

<div class={["line", { split }]} data-line={index}>
  {#each line as row, side (side)}
    {const place = $derived(places[side] ?? -1)}
    {#if row?.gap && parts}
      {@render parts.gap(row, place)}
    {:else}
      <div class={["cell", row?.kind ?? "blank", { picked: parts?.isPicked(place) }]} data-side={split ? side : null}>
        <span class="margin">
          {#if !split || side === 0}<span class="number" data-text={row?.before}
            ></span>{/if}{#if !split || side === 1}<span class="number" data-text={row?.after}></span>{/if}<span
            class="sign"
            data-text={SIGNS[row?.kind ?? ""]}
          ></span>{#if parts && isCode(row)}{@render parts.margin(place)}{/if}
        </span><span class="grow verbatim" data-code>
          {#if row && isCode(row)}<DiffCode {row} {marks} {hideCr} />{:else if row}<Visible text={row.text} />{/if}
        </span>
      </div>
    {/if}
  {/each}
</div>
{#if parts}
  {#each places.filter((place, side) => isCode(line[side]) && places.indexOf(place) === side) as place (place)}
    {@render parts.under(place)}
  {/each}
{/if}

<style>
  .split {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    > :last-child {
      border-left: var(--border);
    }
  }
  .cell {
    display: flex;
    min-height: var(--diff-line);
    padding-right: 0.5rem;
  }
  .margin {
    position: relative;
    display: flex;
    flex: none;
    color: var(--ink-faint);
    font-size: 0.6875rem;
    user-select: none;
    span::before {
      content: attr(data-text);
    }
  }
  .number {
    width: calc(var(--digits) * 1ch + 0.5rem);
    text-align: end;
  }
  .sign {
    width: 1.375rem;
    color: var(--change);
    text-align: center;
  }
  .added {
    --change: var(--good);
    background: var(--added);
  }
  .removed {
    --change: var(--bad);
    background: var(--removed);
  }
  .blank,
  .hunk {
    background: var(--well);
  }
  .hunk,
  .remark {
    color: var(--ink-faint);
    font-size: 0.6875rem;
  }
  .picked {
    box-shadow:
      inset 3px 0 var(--accent),
      inset 0 0 0 100vmax color-mix(in srgb, var(--accent) 9%, transparent);
    .margin {
      color: var(--ink);
    }
  }
</style>
