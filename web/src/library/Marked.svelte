<!-- @component Text of which every second part is a match. -->
<script lang="ts">
  import Visible from "../ui/Visible.svelte";

  let { parts }: { parts: string[] } = $props();
</script>

{#each parts as text, index (index)}{#if index % 2}<mark data-tone="warn"><Visible {text} /></mark>{:else}<Visible
      {text}
    />{/if}{/each}

<style>
  mark {
    border-radius: 2px;
    background: var(--tone-line);
    color: var(--ink);
  }
</style>
