<!-- @component Takes files that are dropped anywhere on the page, where the browser would leave to show them. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { isTextField } from "./keys";

  let { onfiles }: { onfiles: (files: File[]) => void } = $props();
  /** A drag enters each element before it leaves the last. */
  let entered = $state.raw<EventTarget | null>(null);

  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");

  function claim(event: DragEvent) {
    if (hasFiles(event) || !isTextField(event.target)) event.preventDefault();
  }

  function ondrop(event: DragEvent) {
    claim(event);
    entered = null;
    if (event.dataTransfer?.files.length) onfiles([...event.dataTransfer.files]);
  }
</script>

<svelte:window
  ondragenter={(event) => (entered = hasFiles(event) ? event.target : null)}
  ondragleave={({ target }) => target === entered && (entered = null)}
  onpointermove={() => (entered = null)}
  ondragover={claim}
  {ondrop}
/>

{#if entered}
  <div class="zone" data-tone="busy"><span class="row toned"><Paperclip /> Drop to attach to the prompt</span></div>
{/if}

<style>
  .zone {
    position: fixed;
    z-index: 20;
    inset: 0.5rem;
    display: grid;
    place-items: center;
    border: 2px dashed var(--tone);
    border-radius: var(--radius-large);
    background: color-mix(in srgb, var(--tone-wash) 88%, transparent);
    font-size: var(--text-body);
    font-weight: 550;
    pointer-events: none;
  }
</style>
