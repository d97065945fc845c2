<!-- @component What a page says while it has nothing to list. -->
<script lang="ts">
  import type { Component, Snippet } from "svelte";

  let { icon: Icon, title, children }: { icon: Component; title: string; children: Snippet } = $props();
</script>

<div class="stack" role="status">
  <span class="faint"><Icon /></span>
  <h2>{title}</h2>
  {@render children()}
</div>

<style>
  div {
    justify-items: center;
    gap: 0.25rem;
    padding-top: 20dvh;
    text-align: center;
  }
  span :global(.lucide) {
    width: 28px;
    height: 28px;
    stroke-width: 1.5;
  }
  h2 {
    font-size: var(--text-body);
  }
</style>
