<script lang="ts">
  import { MarkdownStream } from "../lib/text/stream";
  import MarkdownBlock from "./MarkdownBlock.svelte";

  let { text }: { text: string } = $props();
  const stream = new MarkdownStream();
</script>

<div class="prose">
  {#each stream.render(text) as html, index (index)}<MarkdownBlock {html} />{/each}
</div>
