<!-- @component A message with a button that copies it: in the margin under a pointer, and below it on a phone. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import CopyButton from "../ui/CopyButton.svelte";

  let { text, children }: { text: string; children: Snippet } = $props();
</script>

<div class="copyable">
  {@render children()}
  {#if text}<div class="margin"><span><CopyButton {text} label="Copy message" /></span></div>{/if}
</div>

<style>
  .copyable {
    position: relative;
  }
  .margin {
    --control-height: 1.5rem;
    display: flex;
    justify-content: end;
    overflow-anchor: none;
  }
  span {
    display: flex;
  }
  @media (width >= 48rem) {
    .margin {
      position: absolute;
      inset: 0.25rem auto 0 100%;
      align-items: start;
    }
    span {
      position: sticky;
      top: 0.5rem;
    }
  }
  @media (width >= 48rem) and (hover: hover) {
    .copyable:not(:hover) .margin:not(:focus-within) {
      opacity: 0;
    }
  }
</style>
