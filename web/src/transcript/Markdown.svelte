<script lang="ts">
  import { untrack } from "svelte";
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
  const BURST_CHARS = 3000;
  const SLICE_MS = 8;
  const unique = $props.id();
  let { text, name = unique, live = false }: Props = $props();
  const stream = new MarkdownStream();
  const source = $derived(live ? withoutLooseEnd(text) : text);
  let shown = untrack(() => source);
  let read = $state.raw(stream.read(shown));
  let flooded = false;
  const pause = () => new Promise((resume) => setTimeout(resume));

  function show(text: string) {
    read = stream.read((shown = text));
  }

  // A flood is read a slice at a time, and then drawn in a task of its own, so that keys get their turn.
  async function catchUp() {
    flooded = true;
    while (flooded && shown !== source) {
      const text = source;
      do await pause();
      while (!stream.catchUp(text, SLICE_MS));
      await pause();
      if (flooded) show(text);
    }
    flooded = false;
  }

  $effect.pre(() => {
    if (source === shown || flooded) return;
    if (source.length - shown.length > BURST_CHARS) void catchUp();
    else show(source);
  });
  $effect(() => () => (flooded = false));

  const sections = $derived(sectionsOf(read.blocks));
  // As text, which is equal from one chunk to the next.
  const references = $derived(JSON.stringify(read.references));
</script>

<div class="prose">
  {#each sections as { blocks, size }, section (section)}
    <Nearby name="{name}/{section}" guess={size * PIXELS_PER_CHAR} keep={section >= sections.length - 1}>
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
