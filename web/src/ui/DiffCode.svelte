<!-- @component The text of one row of a diff. -->
<script lang="ts">
  import { MOST_LINE_CHARS, type Token } from "../lib/text/colour";
  import type { Row } from "../lib/text/diff";
  import { piecesOf, type Marks } from "../lib/text/diff-marks";
  import { count } from "../lib/text/format";
  import Visible from "./Visible.svelte";

  const STEP = 20_000;

  let { row, marks, hideCr }: { row: Row; marks: Marks; hideCr: boolean } = $props();
  let coloured = $state.raw<{ text: string; tokens: Token[] }>();
  let limit = $state(MOST_LINE_CHARS);
  const whole = $derived(hideCr ? row.text.replace(/\r$/, "") : row.text);
  const pieces = $derived.by(() => {
    const plain = [{ text: whole.slice(0, limit), kind: "" }];
    const tokens = coloured?.text === row.text && whole.length <= MOST_LINE_CHARS ? coloured.tokens : plain;
    const trimmed = hideCr ? tokens.map((token) => ({ ...token, text: token.text.replace(/\r$/, "") })) : tokens;
    return piecesOf(trimmed, marks.words(row));
  });

  $effect(() => {
    let current = true;
    const { text } = row;
    void marks.tokens(row).then((tokens) => current && (coloured = tokens && { text, tokens }));
    return () => (current = false);
  });
</script>

{#each pieces as { text, kind, changed }, index (index)}<span class={changed ? "word" : kind}>
    <Visible {text} />
  </span>{/each}{#if whole.length > limit}<button type="button" class="link" onclick={() => (limit += STEP)}>
    Show more ({count(whole.length - limit, "character")} hidden)
  </button>{/if}

<style>
  .word {
    border-radius: 2px;
    background: color-mix(in srgb, var(--change) 24%, transparent);
  }
  button {
    margin-left: 0.5rem;
    font-family: var(--sans);
    user-select: none;
  }
</style>
