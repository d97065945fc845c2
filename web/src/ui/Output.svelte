<!-- @component A program's output. Of a long one, one end is drawn until the user asks for more. -->
<script lang="ts">
  import { count } from "../lib/text/format";
  import { withoutEscapes } from "../lib/text/visible";

  const FIRST = 20_000;

  let { text, fromEnd = false }: { text: string; fromEnd?: boolean } = $props();
  let limit = $state(FIRST);
  const shown = $derived(withoutEscapes(fromEnd ? text.slice(-limit) : text.slice(0, limit)).trimEnd());
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class={["output", { "from-end": fromEnd }]} tabindex="0">
  <pre class="verbatim">{shown}</pre>
  {#if text.length > limit}
    <button type="button" class="link" onclick={() => (limit *= 5)}>
      Show more ({count(text.length - limit, "character")} hidden)
    </button>
  {/if}
</div>

<style>
  .output {
    display: flex;
    flex-direction: column;
    max-height: var(--output-height, 18rem);
    overflow: auto;
    padding: 0.5rem 0.625rem;
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--ink-soft);
    outline-offset: -2px;
  }
  /* A reversed column starts scrolled to its end. */
  .from-end {
    flex-direction: column-reverse;
  }
</style>
