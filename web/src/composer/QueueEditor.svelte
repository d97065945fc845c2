<!-- @component The new text of a queued prompt, while it is being written. -->
<script lang="ts">
  import { isComposing } from "../lib/keys/composition";
  import { deliveryOf } from "./keys";

  interface Props {
    text: string;
    /** Whether the prompt has left the queue. */
    gone: boolean;
    disabled: boolean;
    onsave: () => void;
    oncancel: () => void;
  }

  let { text = $bindable(), gone, disabled, onsave, oncancel }: Props = $props();

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || (event.key !== "Escape" && !deliveryOf(event))) return;
    event.preventDefault();
    if (!disabled) (event.key === "Escape" ? oncancel : onsave)();
  }
</script>

<div class="stack grow">
  <textarea autocomplete="off" class="field" aria-label="Queued prompt" rows="1" bind:value={text} {onkeydown}
  ></textarea>
  <div class="row buttons">
    {#if gone}
      <p class="toned" data-tone="warn" role="status">This prompt was sent or removed before your edit was saved.</p>
    {/if}
    <button class="button" {disabled} onclick={oncancel}>{gone ? "Discard" : "Cancel"}</button>
    <button class="button primary" {disabled} onclick={onsave}>{gone ? "Move to the composer" : "Save"}</button>
  </div>
</div>

<style>
  .stack {
    gap: 0.375rem;
    padding: 0.25rem 0.25rem 0.25rem 0;
  }
  textarea {
    max-height: 7rem;
    field-sizing: content;
    resize: none;
  }
  .buttons {
    flex-wrap: wrap;
    justify-content: end;
    gap: 0.375rem;
  }
  p {
    margin-right: auto;
    font-size: var(--text-small);
  }
</style>
