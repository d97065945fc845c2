<!-- @component A page with one thing to say, in its middle. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Logo from "./Logo.svelte";

  let { title, lead, children }: { title: string; lead: string; children: Snippet } = $props();
</script>

<div class="splash">
  <div class="stack">
    <Logo size={36} />
    <header>
      <h1>{title}</h1>
      <p>{lead}</p>
    </header>
    {@render children()}
  </div>
</div>

<style>
  .splash {
    display: flex;
    height: 100%;
    min-height: 0;
    overflow-y: auto;
    padding: 1.5rem 1.25rem 12dvh;
  }
  .stack {
    gap: 1.125rem;
    width: 27rem;
    margin: auto;
  }
  h1 {
    font-size: var(--text-title);
    letter-spacing: -0.015em;
    overflow-wrap: anywhere;
  }
  p {
    margin-top: 0.25rem;
    color: var(--ink-soft);
    font-size: var(--text-body);
    overflow-wrap: anywhere;
  }
</style>
