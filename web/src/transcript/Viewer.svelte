<!-- @component A picture over the whole page: fitted to it, or at its own size. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { modal } from "../ui/modal";
  import Visible from "../ui/Visible.svelte";

  let { src, name, onclose }: { src: string; name: string; onclose: () => void } = $props();
  let dialog: HTMLDialogElement;
  let full = $state(false);
</script>

<dialog class="modal" aria-label={name} closedby="any" bind:this={dialog} {onclose} {@attach modal}>
  <div class="row head">
    <strong class="grow truncate"><Visible text={name} oneLine /></strong>
    <button class="button quiet" onclick={() => (full = !full)}>{full ? "Fit" : "Actual size"}</button>
    <button class="button quiet icon" aria-label="Close" onclick={() => dialog.close()}><X /></button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="view" tabindex="0"><img class={{ fitted: !full }} {src} alt={name} /></div>
</dialog>

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: calc(100vw - 2rem);
    max-width: none;
    height: calc(100dvh - 2rem);
    max-height: none;
    margin: auto;
    background: var(--page);
    font-size: var(--text-ui);
  }
  .head {
    padding: 0.375rem 0.375rem 0.375rem 1rem;
    border-bottom: var(--border);
  }
  .view {
    display: flex;
    flex: 1;
    min-height: 0;
    overflow: auto;
    padding: 0.75rem;
    outline-offset: -2px;
  }
  img {
    flex: none;
    margin: auto;
  }
  .fitted {
    max-width: 100%;
    max-height: 100%;
    object-fit: contain;
  }
</style>
