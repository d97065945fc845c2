<!-- @component The images and files that will go with the prompt. -->
<script lang="ts">
  import File from "@lucide/svelte/icons/file";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import X from "@lucide/svelte/icons/x";
  import type { Attachment } from "../lib/api/types";
  import AttachedPicture from "../transcript/AttachedPicture.svelte";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    attachments: Attachment[];
    /** The names of those still on their way. */
    arriving: string[];
    onremove: (id: string) => void;
  }

  let { attachments, arriving, onremove }: Props = $props();
</script>

{#if attachments.length || arriving.length}
  <ul class="row plain-list" aria-label="Attached to the prompt">
    {#each attachments as { id, name, image } (id)}
      <li class="row" title={name}>
        {#if image}<AttachedPicture {id}>
            {#snippet children(src)}<img {src} alt="" />{/snippet}
          </AttachedPicture>{:else}<span class="row faint sign"><File /></span>{/if}
        <span class="truncate"><Visible text={name} oneLine /></span>
        <button class="button quiet icon" aria-label="Remove {name}" onclick={() => onremove(id)}><X /></button>
      </li>
    {/each}
    {#each arriving as name, index (index)}
      <li class="row arriving" aria-busy="true">
        <span class="row faint sign"><LoaderCircle class="spin" /></span>
        <span class="truncate"><Visible text={name} oneLine /></span>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    flex-wrap: wrap;
    gap: 0.375rem;
    max-height: 6.25rem;
    overflow-y: auto;
    padding: 0.5rem 0.5rem 0;
  }
  li {
    gap: 0.375rem;
    max-width: 13rem;
    height: 2.5rem;
    padding-right: 0.125rem;
    overflow: hidden;
    border: var(--border);
    border-radius: var(--radius);
    background: var(--well);
    font-size: var(--text-small);
  }
  img {
    flex: none;
    width: 2.5rem;
    height: 100%;
    object-fit: cover;
  }
  .sign {
    flex: none;
    padding-left: 0.625rem;
  }
  .arriving {
    padding-right: 0.625rem;
  }
  button {
    outline-offset: -2px;
  }
</style>
