<!-- @component For developers: every `NAME.gallery.svelte` in the tree, one at a time. -->
<script lang="ts">
  import type { Component } from "svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import Lazy from "../ui/Lazy.svelte";

  const exhibits = Object.entries(import.meta.glob<{ default: Component }>("/src/**/*.gallery.svelte"))
    .map(([path, load]) => ({ name: path.slice("/src/".length, -".gallery.svelte".length), load }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const wanted = $derived(view.query.get("show") ?? "styles/Tokens");
  const shown = $derived(exhibits.find(({ name }) => name === wanted) ?? exhibits[0]);
</script>

<PageHeader title="Gallery" />
<div class="gallery">
  <nav aria-label="Exhibits">
    {#each exhibits as { name } (name)}
      <a
        class="button quiet"
        href="{HERE}/gallery?show={name}"
        aria-current={name === shown?.name ? "page" : undefined}
      >
        {name}
      </a>
    {/each}
  </nav>
  {#if shown}
    {#key shown}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <section class="grow" aria-label="Exhibit" tabindex="0">
        <div class="column stack">
          <h2>{shown.name}</h2>
          <Lazy load={shown.load} what="the exhibit" />
        </div>
      </section>
    {/key}
  {/if}
</div>

<style>
  h2 {
    font-size: var(--text-body);
  }
  .gallery {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    overflow: auto;
    padding: 0.5rem;
    border-right: var(--border);
  }
  a {
    justify-content: start;
    font-weight: 400;
  }
  section {
    position: relative;
    overflow-y: auto;
    outline-offset: -2px;
  }
  .column {
    gap: 1rem;
    padding-block: 1.25rem 3rem;
  }
  @media (width < 48rem) {
    .gallery {
      flex-direction: column;
    }
    nav {
      flex-direction: row;
      border-right: 0;
      border-bottom: var(--border);
    }
  }
</style>
