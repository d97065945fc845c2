<!-- @component A panel that floats above the composer. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  /** With `left`, in pixels, it is narrow and starts there if it can. */
  let { left, children }: { left?: number; children: Snippet } = $props();
</script>

<div class={{ narrow: left !== undefined }} style:--left="{left ?? 0}px">{@render children()}</div>

<style>
  div {
    position: absolute;
    z-index: 5;
    inset: auto 0 calc(100% + 0.375rem);
    overflow: hidden;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow-large);
  }
  .narrow {
    --width: min(22rem, 100%);
    inset: auto auto calc(100% + 0.125rem) clamp(0px, var(--left), 100% - var(--width));
    width: var(--width);
  }
</style>
