<!-- @component A message with a button that copies it: in the margin under a pointer, and on its corner on a phone. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import CopyButton from "../ui/CopyButton.svelte";

  let { text, actions, children }: { text: string; actions?: Snippet; children: Snippet } = $props();
</script>

<div class="copyable">
  {@render children()}
  {#if text || actions}
    <div class="margin">
      <span>
        {#if text}<CopyButton {text} label="Copy message" />{/if}{@render actions?.()}
      </span>
    </div>
  {/if}
</div>

<style>
  .copyable {
    position: relative;
  }
  .margin {
    --control-height: 1.5rem;
    position: absolute;
    overflow-anchor: none;
  }
  span {
    display: flex;
  }
  @media (width >= 48rem) {
    .margin {
      inset: 0.25rem auto 0 100%;
    }
    span {
      position: sticky;
      flex-direction: column;
      top: 0.5rem;
    }
  }
  @media (width >= 48rem) and (hover: hover) {
    .copyable:not(:hover) .margin:not(:focus-within) {
      opacity: 0;
    }
  }
  /* A tap on a message counts as hovering. A turn's last has room for its button on the line that ends the turn. */
  @media (width < 48rem) {
    .margin {
      z-index: 1;
      inset: auto 0 -0.75rem auto;
      border-radius: var(--radius);
      background: var(--page);
      opacity: 0;
      pointer-events: none;
    }
    :global([data-closing]) .margin {
      bottom: -1.75rem;
    }
    :global([data-closing]) .margin,
    .copyable:hover .margin,
    .margin:focus-within {
      opacity: 1;
      pointer-events: auto;
    }
  }
</style>
