<!-- @component A strip of tabs. Arrow keys choose one; Delete or the middle button closes one that can be closed. -->
<script lang="ts" module>
  import type { Component } from "svelte";

  export interface Tab<Id extends string = string> {
    id: Id;
    label: string;
    /** The tooltip. */
    title?: string;
    icon?: Component<{ class?: string }>;
    /** A small figure after the label. */
    count?: number | string;
    closable?: boolean;
  }
</script>

<script lang="ts" generics="Id extends string">
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import { stepTo } from "../lib/keys/roving";

  interface Props {
    label: string;
    tabs: readonly Tab<Id>[];
    selected: Id | null | undefined;
    /** The id of the element, with the role "tabpanel", that shows the selected tab. */
    controls?: string;
    onselect: (id: Id) => void;
    onclose?: (id: Id) => void;
  }

  let { label, tabs, selected, controls, onselect, onclose }: Props = $props();
  let strip: HTMLElement;
  const current = $derived(tabs.findIndex((tab) => tab.id === selected));

  $effect(() => strip.children[current]?.scrollIntoView({ block: "nearest", inline: "nearest" }));

  async function onkeydown(event: KeyboardEvent, tab: Tab<Id>, index: number) {
    const next = tabs[stepTo(event, index, tabs.length, "x") ?? -1];
    if (next) onselect(next.id);
    else if (tab.closable && ["Delete", "Backspace"].includes(event.key)) onclose?.(tab.id);
    else return;
    event.preventDefault();
    await tick();
    strip?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }

  function onclick({ target }: MouseEvent, tab: Tab<Id>) {
    if (target instanceof Element && target.closest(".close")) onclose?.(tab.id);
    else onselect(tab.id);
  }
</script>

<div class="tabs" role="tablist" aria-label={label} bind:this={strip}>
  {#each tabs as tab, index (tab.id)}
    <button
      type="button"
      class="row"
      role="tab"
      title={tab.title}
      aria-selected={index === current}
      aria-controls={index === current ? controls : undefined}
      aria-keyshortcuts={tab.closable ? "Delete" : undefined}
      tabindex={index === Math.max(current, 0) ? 0 : -1}
      onclick={(event) => onclick(event, tab)}
      onauxclick={({ button }) => button === 1 && tab.closable && onclose?.(tab.id)}
      onkeydown={(event) => onkeydown(event, tab, index)}
    >
      {#if tab.icon}<tab.icon />{/if}
      <span class="truncate">{tab.label}</span>
      {#if tab.count}<span class="note">{tab.count}</span>{/if}
      <!-- A tab may hold no other control, so this is for the pointer alone. -->
      {#if tab.closable}<span class="close" title="Close {tab.label}" aria-hidden="true"><X /></span>{/if}
    </button>
  {/each}
</div>

<style>
  .tabs {
    display: flex;
    gap: 0.125rem;
    min-width: 0;
    overflow-x: auto;
    scrollbar-width: none;
  }
  button {
    flex: none;
    gap: 0.375rem;
    max-width: 14rem;
    height: var(--control-height);
    padding: 0 0.5625rem;
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-weight: 500;
    outline-offset: -2px;
    &:hover {
      background: var(--hover);
    }
    &[aria-selected="true"] {
      background: var(--selected);
      color: var(--ink);
    }
  }
  .close {
    display: flex;
    margin: 0 -0.375rem 0 -0.125rem;
    padding: 0.1875rem;
    border-radius: 4px;
    color: var(--ink-faint);
    &:hover {
      background: var(--selected);
      color: var(--ink);
    }
  }
</style>
