<!-- @component The values of one of the agent's settings, with a search if they are many. -->
<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { Option } from "../lib/api/types";
  import Menu, { type Item } from "./Menu.svelte";

  interface Props {
    option: Option;
    onpick: (value: string) => void;
    onclose: () => void;
  }

  const FEW = 8;

  let { option, onpick, onclose }: Props = $props();
  let query = $state("");
  let menu = $state<Menu<Item & { id: string }>>();
  let activeId = $state<string>();
  let box: HTMLElement;
  const items: (Item & { id: string })[] = $derived.by(() => {
    const words = query.toLowerCase().split(/\s+/);
    return option.values
      .filter((value) =>
        words.every((word) => `${value.label} ${value.id} ${value.description}`.toLowerCase().includes(word)),
      )
      .map((value) => ({ ...value, current: value.id === option.current }));
  });

  $effect(() => box.querySelector<HTMLElement>("input, [role=listbox]")?.focus());

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Escape" || event.key === "Tab") onclose();
    else if (!menu?.takes(event)) return;
    event.preventDefault();
  }
</script>

<div bind:this={box} role="presentation" {onkeydown}>
  {#if option.values.length > FEW}
    <label class="row search">
      <span class="row faint"><Search /></span><input
        class="grow"
        bind:value={query}
        role="combobox"
        aria-label="Search: {option.label}"
        aria-controls="option-values"
        aria-expanded={items.length > 0}
        aria-activedescendant={activeId}
        placeholder="Search {option.values.length} choices"
        autocomplete="off"
        spellcheck="false"
      />
    </label>
  {/if}
  {#if items.length}
    <Menu
      bind:this={menu}
      bind:activeId
      id="option-values"
      label={option.label}
      {items}
      onpick={({ id }) => onpick(id)}
    />
  {:else}
    <p class="note" role="status">Nothing matches.</p>
  {/if}
</div>

<style>
  /* The search sits below the list, so that it stays in place as the list shrinks. */
  div {
    display: flex;
    flex-direction: column-reverse;
  }
  .search,
  p {
    padding: 0.5rem 0.875rem;
  }
  .search {
    border-top: var(--border);
  }
  input {
    padding: 0;
    border: 0;
    outline: 0;
    background: none;
  }
</style>
