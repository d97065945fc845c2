<!-- @component A list to choose from. Whatever has the focus passes its keys on to `takes`. -->
<script lang="ts" module>
  export interface Item {
    label: string;
    /** Follows the label, fainter. */
    hint?: string;
    description?: string;
    /** Whether it is the value in force, in a list that has one. */
    current?: boolean;
  }
</script>

<script lang="ts" generics="T extends Item">
  import Check from "@lucide/svelte/icons/check";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    id: string;
    label: string;
    items: T[];
    /** For names that are typed: one line each. */
    code?: boolean;
    /** The element id of the highlighted item. */
    activeId?: string;
    onpick: (item: T) => void;
  }

  const PAGE = 8;
  const EDGE = 4;

  let { id, label, items, code = false, activeId = $bindable(), onpick }: Props = $props();
  let list: HTMLElement;
  let active = $derived(
    Math.max(
      0,
      items.findIndex((item) => item.current),
    ),
  );

  $effect(() => {
    activeId = `${id}-${active}`;
    // Only the list moves, and not the page around it.
    const item = list.children[active] as HTMLElement | undefined;
    if (item)
      list.scrollTop = Math.min(
        Math.max(list.scrollTop, item.offsetTop + item.offsetHeight + EDGE - list.clientHeight),
        item.offsetTop - EDGE,
      );
    return () => (activeId = undefined);
  });

  export const highlighted = () => items[active];

  /** Acts on a key if it is meant for the menu, and says whether it was. */
  export function takes({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const item = items[active];
    if (!item || shiftKey || ctrlKey || metaKey || altKey) return false;
    if (key === "ArrowDown") active = (active + 1) % items.length;
    else if (key === "ArrowUp") active = (active || items.length) - 1;
    else if (key === "PageDown") active = Math.min(active + PAGE, items.length - 1);
    else if (key === "PageUp") active = Math.max(active - PAGE, 0);
    else if (key === "Enter") onpick(item);
    else return false;
    return true;
  }
</script>

<div bind:this={list} {id} role="listbox" aria-label={label} aria-activedescendant="{id}-{active}" tabindex="0">
  {#each items as item, index (index)}
    <button
      id="{id}-{index}"
      class={["row", { code }]}
      role="option"
      aria-selected={index === active}
      aria-current={item.current}
      tabindex="-1"
      onmousedown={(event) => event.preventDefault()}
      onclick={() => onpick(item)}
    >
      {#if code}
        <code class="truncate name"><Visible text={item.label} oneLine /></code>
        {#if item.hint}<code class="truncate soft hint"><Visible text={item.hint} oneLine /></code>{/if}
        {#if item.description}<span class="grow truncate soft">{item.description}</span>{/if}
      {:else}
        <span class="grow verbatim">
          {item.label}{#if item.description}<small class="soft">{item.description}</small>{/if}
        </span>
        {#if item.current}<span class="row toned" data-tone="busy"><Check /></span>{/if}
      {/if}
    </button>
  {/each}
</div>

<style>
  div {
    position: relative;
    max-height: min(20rem, 40dvh);
    overflow-y: auto;
    padding: 0.25rem;
    outline: 0;
  }
  button {
    width: 100%;
    padding: 0.3125rem 0.625rem;
    border-radius: var(--radius);
    &:hover {
      background: var(--hover);
    }
    &[aria-selected="true"] {
      background: var(--selected);
    }
    @media (pointer: coarse) {
      padding-block: 0.5rem;
    }
  }
  .name {
    flex: none;
    max-width: 100%;
  }
  .hint:not(:last-child) {
    max-width: 35%;
  }
  .soft {
    color: var(--ink-soft);
  }
  small {
    display: block;
    font-size: var(--text-small);
  }
</style>
