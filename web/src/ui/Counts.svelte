<script lang="ts">
  import type { FileDiff } from "../lib/api/types";

  let { files }: { files: Pick<FileDiff, "added" | "removed">[] } = $props();
  const added = $derived(files.reduce((sum, file) => sum + file.added, 0));
  const removed = $derived(files.reduce((sum, file) => sum + file.removed, 0));
</script>

{#if added || removed}
  <span class="row mono counts">
    {#if added}<span class="toned" data-tone="good">+{added}</span>{/if}
    {#if removed}<span class="toned" data-tone="bad">−{removed}</span>{/if}
  </span>
{/if}

<style>
  .counts {
    flex: none;
    gap: 0.375rem;
  }
</style>
