<script lang="ts">
  import type { FileDiff } from "../lib/api/types";
  import { count } from "../lib/text/format";
  import FileChange from "../ui/FileChange.svelte";

  const PAGE = 200;

  /** Files after the first `unfolded` start folded, so that a large change opens at once. */
  let { files, unfolded, onwhole }: { files: FileDiff[]; unfolded: number; onwhole: () => void } = $props();
  let limit = $state(PAGE);
</script>

{#each files.slice(0, limit) as file, index (`${file.status} ${file.path}`)}
  <FileChange {file} {onwhole} startsOpen={index < unfolded} />
{:else}
  <p class="faint">No changes.</p>
{/each}
{#if files.length > limit}
  <button class="link" onclick={() => (limit += PAGE)}>Show more ({count(files.length - limit, "file")} hidden)</button>
{/if}

<style>
  p {
    padding: 1.5rem;
    border: 1px dashed var(--line-strong);
    border-radius: var(--radius);
    text-align: center;
  }
</style>
