<!-- @component What the agent was told. A long prompt, which is mostly pasted output, starts folded. -->
<script lang="ts">
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";

  let { text }: { text: string } = $props();
  const lines = $derived(text.split("\n", 11));
  const long = $derived(lines.length > 10 || text.length > 1500);
  let open = $state(false);
</script>

<div class="stack prompt">
  {#if open}
    <Output {text} />
  {:else}
    <p class="verbatim"><Ticked text={long ? `${lines.slice(0, 3).join("\n").slice(0, 400).trimEnd()} …` : text} /></p>
  {/if}
  {#if long}<button class="link" aria-expanded={open} onclick={() => (open = !open)}>
      {open ? "Show less" : "Show all"}
    </button>{/if}
</div>

<style>
  .prompt {
    --output-height: 28rem;
    gap: 0.25rem;
    padding: 0.625rem 0.875rem;
    border: var(--border);
    border-radius: var(--radius-large);
    background: var(--well);
    font-size: var(--text-body);
  }
  .link {
    justify-self: start;
  }
</style>
