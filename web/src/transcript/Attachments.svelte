<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import type { Attachment } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";
  import Picture from "./Picture.svelte";

  let { attachments }: { attachments: Attachment[] } = $props();
</script>

{#if attachments.length}
  <ul class="row plain-list" aria-label="Attachments">
    {#each attachments as { id, name, image }, index (index)}
      {const src = $derived(`/attachments/${encodeURIComponent(id)}`)}
      <li>
        {#if image}
          <Picture {src} {name} thumbnail />
        {:else}
          <a class="button" href={src} download={name} title="Download">
            <Paperclip /> <span class="truncate"><Visible text={name} oneLine /></span>
          </a>
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    flex-wrap: wrap;
    align-items: end;
    padding-block: 0.25rem;
    font-size: var(--text-ui);
  }
  li,
  a {
    max-width: 100%;
  }
</style>
