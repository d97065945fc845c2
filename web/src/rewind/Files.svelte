<!-- @component The files that a rewind would change, and those that it leaves alone. -->
<script lang="ts">
  import type { FilesPart } from "../lib/api/types";
  import { count } from "../lib/text/format";
  import FileChange from "../ui/FileChange.svelte";
  import Fold from "../ui/Fold.svelte";
  import Visible from "../ui/Visible.svelte";

  const AT_FIRST = 30;

  let { part }: { part: FilesPart } = $props();
  let most = $state(AT_FIRST);
  const shown = $derived(part.changes.slice(0, most));
  const left = $derived(part.left_alone.length + part.more_left_alone);
</script>

<p>{part.count ? `${count(part.count, "file")} will change.` : "No file would change."}</p>
{#each part.notes as note (note)}<p class="toned verbatim" data-tone="warn">{note}</p>{/each}
{#each shown as file, index (index)}<FileChange {file} startsOpen={part.count <= 2} rows={60} />{/each}
{#if shown.length < part.changes.length}
  <p><button type="button" class="link" onclick={() => (most = Infinity)}>List more files</button></p>
{:else if part.count > shown.length}
  <p class="note">And {count(part.count - shown.length, "more file")}.</p>
{/if}
{#if left}
  <Fold open={left <= 5}>
    {#snippet summary()}Left alone: {left.toLocaleString("en")}{/snippet}
    <ul class="stack plain-list">
      {#each part.left_alone as { path, why }, index (index)}
        <li><span class="mono verbatim"><Visible text={path} oneLine /></span> <span class="note">{why}</span></li>
      {/each}
      {#if part.more_left_alone}<li class="note">And {part.more_left_alone.toLocaleString("en")} more.</li>{/if}
    </ul>
  </Fold>
{/if}

<style>
  ul {
    gap: 0.125rem;
  }
</style>
