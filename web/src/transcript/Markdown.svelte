<script lang="ts">
  import { MarkdownStream } from "../lib/text/stream";
  import MarkdownSection from "./MarkdownSection.svelte";

  let { text }: { text: string } = $props();
  const stream = new MarkdownStream();
  const sections = $derived(stream.render(text));
</script>

<div class="prose">
  {#each sections as blocks, index (index)}<MarkdownSection {blocks} settled={index < sections.length - 1} />{/each}
</div>
