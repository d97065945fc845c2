<!-- @component A file that has no lines to show, before and after: its size, and its picture if it is one. -->
<script lang="ts">
  import type { FileView } from "../lib/api/types";
  import { count } from "../lib/text/format";

  let { view }: { view: FileView } = $props();
  const sides = $derived(Object.entries({ Before: view.before, After: view.after }));
  /** By address. Null if it could not be drawn. */
  let pixels = $state<Record<string, string | null>>({});
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (what scrolls must take the focus) -->
<div class="sides" role="group" aria-label="Before and after" tabindex="0">
  {#each sides as [name, side] (name)}
    {#if side && side.size !== null}
      {const key = $derived(`${name} ${view.file.id}`)}
      <figure class="stack">
        <figcaption class="note">
          <strong>{name}</strong> · {count(side.size, "byte")}{pixels[key] ? ` · ${pixels[key]}` : ""}
        </figcaption>
        {#if side.image && pixels[key] !== null}
          <img
            src={side.image}
            alt="{name} the change"
            onload={({ currentTarget }) => {
              const { naturalWidth, naturalHeight } = currentTarget as HTMLImageElement;
              pixels[key] = `${naturalWidth} × ${naturalHeight}`;
            }}
            onerror={() => (pixels[key] = null)}
          />
        {/if}
      </figure>
    {/if}
  {/each}
</div>

<style>
  .sides {
    display: grid;
    flex: 1;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    align-content: start;
    align-items: start;
    gap: 1rem;
    overflow-y: auto;
    padding: 1rem;
    outline-offset: -2px;
  }
  img {
    max-width: 100%;
    border: var(--border);
    background: repeating-conic-gradient(var(--line) 0 25%, var(--page) 0 50%) 0 0 / 1rem 1rem;
  }
</style>
