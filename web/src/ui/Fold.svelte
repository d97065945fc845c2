<!-- @component One line that opens. Its content is drawn only while it is open. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  let {
    summary,
    children,
    open = $bindable(false),
  }: { summary: Snippet; children: Snippet; open?: boolean } = $props();
</script>

<div>
  <button type="button" class="row summary" aria-expanded={open} onclick={() => (open = !open)}>
    {@render summary()}
    <span class="row chevron"><ChevronRight /></span>
  </button>
  {#if open}<div class="stack content">{@render children()}</div>{/if}
</div>

<style>
  .summary {
    width: calc(100% + 0.75rem);
    min-height: 1.75rem;
    margin-inline: -0.375rem;
    padding-inline: 0.375rem;
    border-radius: var(--radius);
    color: var(--ink-soft);
    outline-offset: -2px;
    &:hover {
      background: var(--hover);
      color: var(--ink);
    }
  }
  .chevron {
    flex: none;
    margin-left: auto;
    color: var(--ink-faint);
    opacity: 0.7;
    transition: rotate 0.12s;
  }
  [aria-expanded="true"] .chevron {
    rotate: 90deg;
  }
  .content {
    padding: 0.25rem 0 0.5rem var(--fold-indent, 1.4375rem);
  }
</style>
