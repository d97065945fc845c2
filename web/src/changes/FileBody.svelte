<!-- @component What a diff tab shows of its file: rows, or what stands in for them. -->
<script lang="ts">
  import type { FileView } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { isAllCrlf, patchLines, rowsOf, withContext } from "../lib/text/diff";
  import { factsOf } from "../lib/text/diff-facts";
  import type { Comments } from "./comments.svelte";
  import ReviewedDiff from "./ReviewedDiff.svelte";
  import Sides from "./Sides.svelte";
  import type { Viewed } from "./viewed.svelte";

  let { viewed, view, comments }: { viewed: Viewed; view: FileView; comments: Comments } = $props();
  const { path, patch, clipped, binary, left_out } = $derived(view.file);
  const total = $derived(clipped ? 0 : (view.after?.lines ?? 0));
  const hunks = $derived(rowsOf(patchLines(patch)));
  const rows = $derived(withContext(hunks, new Map(viewed.context), total));
  const hideCr = $derived(isAllCrlf(rows));
  const facts = $derived([...factsOf(view.file), ...(hideCr ? ["CRLF line ends"] : [])]);
</script>

{#if facts.length}<p class="note facts">{facts.join(" · ")}</p>{/if}
{#if binary || left_out}
  <Sides {view} />
{:else}
  <ReviewedDiff {rows} {path} {hideCr} {comments} onexpand={viewed.expand} />
{/if}
{#if clipped}
  <p class="note cut">
    This diff is cut short.
    <button class="link" disabled={!deck.online} onclick={viewed.loadWhole}>Load all of it</button>
  </p>
{/if}

<style>
  p {
    flex: none;
    padding: 0.375rem 0.75rem;
  }
  .facts {
    border-bottom: var(--border);
  }
  .cut {
    border-top: var(--border);
  }
</style>
