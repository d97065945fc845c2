<!-- @component A stretch of a message, which the browser may skip while it is settled and out of view. -->
<script lang="ts">
  import { untrack } from "svelte";
  import MarkdownBlock from "./MarkdownBlock.svelte";

  let { blocks, settled }: { blocks: string[]; settled: boolean } = $props();
  // One that will never change is far cheaper to sanitise in one piece.
  const onePiece = untrack(() => settled);
</script>

<div class={{ settled }}>
  {#each onePiece ? [blocks.join("")] : blocks as html, index (index)}<MarkdownBlock {html} />{/each}
</div>

<style>
  div {
    contain-intrinsic-block-size: auto 1000px;
  }
  .settled {
    content-visibility: auto;
  }
</style>
