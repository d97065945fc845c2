<!-- @component Text with its control and direction characters spelled out. -->
<script lang="ts">
  import { reveal } from "../lib/text/visible";

  let { text, oneLine = false }: { text: string; oneLine?: boolean } = $props();
</script>

{#each reveal(text, oneLine) as part, index (index)}{#if index % 2}<mark data-tone="warn">
      {part}
    </mark>{:else}{part}{/if}{/each}

<style>
  mark {
    margin-inline: 1px;
    padding: 0 3px;
    border: 1px solid var(--tone-line);
    border-radius: 3px;
    background: var(--tone-wash);
    color: var(--tone);
    font: 0.625rem var(--mono);
    white-space: nowrap;
  }
</style>
