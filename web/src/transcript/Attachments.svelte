<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import type { Attachment } from "../lib/api/types";
  import { HOST } from "../lib/state/host";
  import Lazy from "../ui/Lazy.svelte";
  import Visible from "../ui/Visible.svelte";
  import AttachedPicture from "./AttachedPicture.svelte";
  import Picture from "./Picture.svelte";

  let { attachments }: { attachments: Attachment[] } = $props();
</script>

{#if attachments.length}
  <ul class="row plain-list" aria-label="Attachments">
    {#each attachments as { id, name, image }, index (index)}
      <li>
        {#if image}
          <AttachedPicture {id}>{#snippet children(src)}<Picture {src} {name} thumbnail />{/snippet}</AttachedPicture>
        {:else if HOST}
          <Lazy load={() => import("../hosts/FarFile.svelte")} props={{ id, name }} what="the file" />
        {:else}
          <a class="button" href={`/attachments/${encodeURIComponent(id)}`} download={name} title="Download">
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
