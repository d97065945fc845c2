<!-- @component Unchanged lines that a diff leaves out, and the ways to show them. -->
<script lang="ts" module>
  export const STEP = 20;
  /** The most that the daemon gives at once. */
  const MOST = 1000;
</script>

<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down-from-line";
  import ArrowUp from "@lucide/svelte/icons/arrow-up-from-line";
  import { deck } from "../lib/state/deck.svelte";
  import type { Gap } from "../lib/text/diff";
  import { count } from "../lib/text/format";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    gap: Gap;
    /** What the lines after it are part of, such as a function. */
    heading: string;
    picked: boolean;
    first: boolean;
    last: boolean;
    /** Shows that many of its lines: the first ones, or the last ones if it is negative. */
    onexpand: (lines: number) => void;
  }

  let { gap, heading, picked, first, last, onexpand }: Props = $props();
  const common = $derived({ tabindex: -1, disabled: !deck.online });
</script>

<div class={["row gap", { picked }]}>
  {#if gap.count > STEP && !first}
    {const label = `Show the next ${STEP} lines`}
    <button {...common} aria-label={label} title={label} onclick={() => onexpand(STEP)}><ArrowDown /></button>
  {/if}
  {#if gap.count > STEP && !last}
    {const label = `Show the previous ${STEP} lines`}
    <button {...common} aria-label={label} title={label} onclick={() => onexpand(-STEP)}><ArrowUp /></button>
  {/if}
  <button {...common} onclick={() => onexpand(first ? -MOST : MOST)}>
    Show {gap.count > MOST ? `${MOST.toLocaleString("en")} of ` : ""}{count(gap.count, "unchanged line")}
  </button>
  <span class="faint truncate"><Visible text={heading.trimEnd()} /></span>
</div>

<style>
  .gap {
    gap: 0;
    padding-inline: 0.25rem;
    background: var(--well);
    font-size: 0.6875rem;
    user-select: none;
  }
  .picked {
    box-shadow: inset 3px 0 var(--accent);
  }
  button {
    display: flex;
    flex: none;
    align-items: center;
    min-height: calc(var(--control-height) - 0.25rem);
    padding-inline: 0.5rem;
    color: var(--ink-soft);
    font: var(--text-small) var(--sans);
    &:hover:enabled {
      background: var(--selected);
      color: var(--ink);
    }
  }
  span {
    margin-left: 0.5rem;
  }
</style>
