<!-- @component Coloured code of any length. It is drawn and coloured in pieces, each only when it is near. -->
<script lang="ts">
  import { WINDOW } from "../lib/text/stream";
  import CodePiece from "./CodePiece.svelte";
  import Nearby from "./Nearby.svelte";

  const PIXELS_PER_CHAR = 0.5;

  let { text, language, name }: { text: string; language: string; name: string } = $props();
  const pieces = $derived.by(() => {
    const found = [];
    for (let start = 0; start < text.length;) {
      const end = Math.min(text.indexOf("\n", start + WINDOW) + 1 || text.length, start + 2 * WINDOW);
      found.push(text.slice(start, (start = end)));
    }
    return found;
  });
</script>

{#each pieces as piece, index (index)}
  <Nearby name="{name}/code/{index}" guess={piece.length * PIXELS_PER_CHAR} keep={index >= pieces.length - 2}>
    <CodePiece text={piece} {language} />
  </Nearby>
{/each}
