<script lang="ts">
  import { patchLines, rowsOf } from "../lib/text/diff";
  import { count } from "../lib/text/format";
  import Visible from "./Visible.svelte";

  const SIGNS: Record<string, string> = { added: "+", removed: "−" };

  /** `first` is the number of rows drawn until the user asks for more. */
  let { patch, first }: { patch: string; first: number } = $props();
  let extra = $state(0);
  const lines = $derived(patchLines(patch));
  const rows = $derived(rowsOf(lines.slice(0, first + extra)));
</script>

<div class="rows mono">
  {#each rows as row, index (index)}
    <div class={row.kind}>
      <span class="margin" data-text={row.before}></span>
      <span class="margin" data-text={row.after}></span>
      <span class="margin sign" data-text={SIGNS[row.kind]}></span>
      <span class="verbatim"><Visible text={row.text} /></span>
    </div>
  {/each}
</div>
{#if lines.length > rows.length}
  <button class="link" onclick={() => (extra += 2000)}>
    Show more ({count(lines.length - rows.length, "line")} hidden)
  </button>
{/if}

<style>
  .rows {
    display: grid;
    grid-template-columns: auto auto auto minmax(0, 1fr);
    line-height: 1.6;
    > div {
      display: grid;
      grid-column: 1 / -1;
      grid-template-columns: subgrid;
      padding-right: 0.5rem;
    }
  }
  .margin {
    min-width: 1.625rem;
    padding-left: 0.375rem;
    color: var(--ink-faint);
    font-size: 0.6875rem;
    line-height: 1.2rem;
    text-align: end;
    /* Generated text stays out of a copied selection. */
    &::before {
      content: attr(data-text);
    }
  }
  .sign {
    min-width: 1.375rem;
    padding: 0;
    text-align: center;
  }
  .added {
    background: var(--added);
    .sign {
      color: var(--good);
    }
  }
  .removed {
    background: var(--removed);
    .sign {
      color: var(--bad);
    }
  }
  .hunk,
  .remark {
    color: var(--ink-faint);
    font-size: 0.6875rem;
  }
  .hunk {
    padding-block: 0.125rem;
    background: var(--hover);
  }
  .link {
    width: 100%;
    padding: 0.375rem 0.75rem;
    border-top: var(--border);
    outline-offset: -2px;
  }
</style>
