<script lang="ts">
  import { MarkdownStream, sectionsOf, withoutLooseEnd } from "../lib/text/stream";
  import Fenced from "./Fenced.svelte";
  import MarkdownBlock from "./MarkdownBlock.svelte";
  import Nearby from "./Nearby.svelte";

  interface Props {
    text: string;
    /** Unique in the session. What the user opens in it is remembered under this. */
    name?: string;
    /** Whether more text may come. */
    live?: boolean;
  }

  const PIXELS_PER_CHAR = 0.6;
  const unique = $props.id();
  let { text, name = unique, live = false }: Props = $props();
  const stream = new MarkdownStream();
  const source = $derived(live ? withoutLooseEnd(text) : text);
  const read = $derived(stream.read(source));
  const sections = $derived(sectionsOf(read.blocks));
  // As text, which is equal from one chunk to the next.
  const references = $derived(JSON.stringify(read.references));
</script>

<div class="prose">
  {#each sections as { blocks, size }, section (section)}
    <Nearby name="{name}/{section}" guess={size * PIXELS_PER_CHAR} keep={section >= sections.length - 2}>
      {#each blocks as block, index (index)}
        {const own = $derived(`${name}/${section}/${index}`)}
        <div class="block">
          {#if typeof block === "string"}
            <MarkdownBlock source={block} {references} name={own} />
          {:else}
            <Fenced code={block} name={own} />
          {/if}
        </div>
      {/each}
    </Nearby>
  {/each}
</div>
