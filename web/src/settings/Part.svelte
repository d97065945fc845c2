<!-- @component One titled part of a settings page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Ticked from "../ui/Ticked.svelte";

  let { title, lead, aside, children }: { title: string; lead?: string; aside?: Snippet; children: Snippet } = $props();
</script>

<section class="stack" aria-label={title}>
  <header>
    <div class="row">
      <h2 class="grow">{title}</h2>
      {@render aside?.()}
    </div>
    {#if lead}<p><Ticked text={lead} /></p>{/if}
  </header>
  {@render children()}
</section>

<style>
  section {
    gap: 0.75rem;
  }
  .row {
    flex-wrap: wrap;
    min-height: var(--control-height);
  }
  h2 {
    min-width: fit-content;
    font-size: 0.9375rem;
  }
  p {
    margin-top: 0.125rem;
    color: var(--ink-soft);
  }
</style>
