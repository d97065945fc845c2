<!-- @component The body of a task's or a plan's page: where it stands, and under that one of its views. -->
<script lang="ts" generics="Id extends string">
  import type { Snippet } from "svelte";
  import { keepFocus } from "../ui/focus";
  import Tabs, { type Tab } from "../ui/Tabs.svelte";

  interface Props {
    /** What `standing` is called. */
    label: string;
    /** As in "task". */
    noun: string;
    tabs: readonly Tab<Id>[];
    tab: Id;
    onselect: (id: Id) => void;
    standing: Snippet;
    children: Snippet;
  }

  let { label, noun, tabs, tab, onselect, standing, children }: Props = $props();
  const panel = $props.id();
</script>

<div class="page">
  <div class="column stack">
    <section class="stack frame standing" aria-label={label} tabindex="-1" {@attach keepFocus}>
      {@render standing()}
    </section>
    {#if tabs.length}
      <div class="tabs"><Tabs label="Views of the {noun}" {tabs} selected={tab} controls={panel} {onselect} /></div>
      <div id={panel} role="tabpanel" aria-label={tabs.find(({ id }) => id === tab)?.label}>{@render children()}</div>
    {/if}
  </div>
</div>

<style>
  .page {
    container-type: inline-size;
  }
  .column {
    --column-width: 68rem;
    gap: 1rem;
    padding-block: 1.25rem 3rem;
  }
  .standing {
    gap: 0.625rem;
    padding: 0.875rem 1rem;
    border-radius: var(--radius-large);
    background: var(--sunken);
    font-size: var(--text-body);
    outline: 0;
    :global(.button) {
      font-size: var(--text-ui);
    }
  }
  .tabs {
    display: flex;
    height: 2.25rem;
    border-bottom: var(--border);
  }
</style>
