<!-- @component Plain text in which `backticks` mark a command or a name. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`\n]+)`/) as part, index (index)}{#if index % 2}<code>{part}</code>{:else}{part}{/if}{/each}

<style>
  code {
    padding: 0 0.25rem;
    border-radius: 4px;
    background: var(--selected);
    font-size: 0.92em;
  }
</style>
