<!-- @component Plain text in which `backticks` mark a command or a name. -->
<script lang="ts">
  import { withHost } from "../lib/api/hints";
  import { HOST } from "../lib/state/host";

  let { text, hint = false }: { text: string; hint?: boolean } = $props();
  // The core ends a hint with a bare command, as a terminal shows it.
  const marked = $derived(
    !hint ? text : withHost(text, HOST).replace(/(?<=[Rr]un: |: (?=splashdeck ))[^`\n]+$/, "`$&`"),
  );
</script>

{#each marked.split(/`([^`\n]+)`/) as part, index (index)}{#if index % 2}<code>{part}</code>{:else}{part}{/if}{/each}

<style>
  code {
    padding: 0 0.25rem;
    border-radius: 4px;
    background: var(--selected);
    font-size: 0.92em;
  }
</style>
