<!-- @component The strip of open files and diffs. -->
<script lang="ts">
  import FileDiff from "@lucide/svelte/icons/file-diff";
  import FileText from "@lucide/svelte/icons/file-text";
  import X from "@lucide/svelte/icons/x";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import Visible from "../ui/Visible.svelte";
  import { keyOf, type Tab } from "./address";
  import type { Layout } from "./layout.svelte";
  import { stepAlong } from "./strip";

  let { layout }: { layout: Layout } = $props();

  const nameOf = (tab: Tab, parts = 1) => tab.path.split("/").slice(-parts).join("/");
  const hasNamesake = (tab: Tab) => layout.tabs.some((other) => other.path !== tab.path && nameOf(other) === nameOf(tab));

  function close(event: Event, tab: Tab) {
    event.stopPropagation();
    layout.close(tab);
    layout.summons++;
  }
</script>

<div role="tablist" aria-label="Open files" tabindex="-1" onkeydown={stepAlong}>
  {#each layout.tabs as tab, index (keyOf(tab))}
    {const selected = $derived(tab === layout.tab)}
    <button
      class="row"
      role="tab"
      aria-selected={selected}
      aria-keyshortcuts="Delete"
      tabindex={selected || (!layout.tab && !index) ? 0 : -1}
      title={tab.path}
      onclick={() => layout.select(tab)}
      onauxclick={(event) => event.button === 1 && close(event, tab)}
      onkeydown={(event) => ["Delete", "Backspace"].includes(event.key) && close(event, tab)}
      {@attach (element) => void (selected && element.scrollIntoView({ block: "nearest", inline: "nearest" }))}
    >
      {#if tab.kind === "diff"}<FileDiff /><span class="unseen">Diff of</span>{:else}<FileText />{/if}
      <span class="truncate"><Visible text={nameOf(tab, hasNamesake(tab) ? 2 : 1)} oneLine /></span>
      <!-- A tab may hold no control, so this is for the pointer alone. -->
      <span class="close" aria-hidden="true" title={withShortcut("Close", "tab.close")} onclick={(event) => close(event, tab)}>
        <X />
      </span>
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    height: 2.375rem;
    overflow-x: auto;
    background: var(--sunken);
    box-shadow: inset 0 -1px var(--line);
    scrollbar-width: none;
  }
  button {
    position: relative;
    flex: none;
    gap: 0.375rem;
    max-width: 15rem;
    padding: 0 0.375rem 0 0.75rem;
    border-right: var(--border);
    color: var(--ink-faint);
    outline-offset: -2px;
    &:hover {
      color: var(--ink);
    }
    &[aria-selected="true"] {
      background: var(--page);
      box-shadow: inset 0 2px var(--accent);
      color: var(--ink);
    }
  }
  .close {
    display: flex;
    padding: 0.25rem;
    border-radius: 4px;
    color: var(--ink-faint);
    &:hover {
      background: var(--selected);
      color: var(--ink);
    }
  }
</style>
