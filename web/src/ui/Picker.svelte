<!-- @component A modal list that is narrowed by typing, open for as long as it is on the page. -->
<script lang="ts" generics="Item extends PickerItem">
  import Search from "@lucide/svelte/icons/search";
  import X from "@lucide/svelte/icons/x";
  import { isComposing } from "../lib/keys/composition";
  import { stepTo } from "../lib/keys/roving";
  import { Latest } from "../lib/state/latest.svelte";
  import { modal } from "./modal";
  import { pieces, type PickerItem } from "./picker";
  import ProblemBox from "./ProblemBox.svelte";

  interface Props {
    label: string;
    placeholder?: string;
    /** Runs again whenever the query, or any state that it reads at once, changes. All that it gives is drawn. */
    search: (query: string) => Item[] | Promise<Item[]>;
    /** Runs after `onclose`, once the focus is back, so it may move the focus or open a dialog. */
    onpick: (item: Item) => void;
    onclose: () => void;
    empty?: string;
    /** A line under the list. */
    note?: string;
  }

  let { label, placeholder = label, search, onpick, onclose, empty = "Nothing matches.", note }: Props = $props();
  const uid = $props.id();
  let dialog: HTMLDialogElement;
  let query = $state("");
  let activeId = $state<string>();
  /** Enter came before the answer to what was typed. */
  let eager = $state(false);

  const later = new Latest<Item[]>();
  const answer = $derived(search(query));
  const items = $derived(Array.isArray(answer) ? answer : (later.value ?? []));
  const waiting = $derived(!Array.isArray(answer) && later.loading);
  const found = $derived(items.findIndex((item) => item.id === activeId));
  const active = $derived(Math.max(found, 0));

  $effect(() => {
    if (!Array.isArray(answer)) void later.load(answer);
  });
  $effect(() => {
    if (!eager || waiting) return;
    eager = false;
    pick(items[active]);
  });
  $effect(() => {
    if (items.length) document.getElementById(`${uid}-${active}`)?.scrollIntoView({ block: "nearest" });
  });

  function pick(item: Item | undefined) {
    if (!item) return;
    const picked = onpick;
    close();
    picked(item);
  }

  function close() {
    dialog.close();
    onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const next = event.key.startsWith("Arrow") ? stepTo(event, active, items.length, "y") : undefined;
    if (next !== undefined) activeId = items[next]?.id;
    else if (event.key === "PageDown") activeId = items[Math.min(active + 8, items.length - 1)]?.id;
    else if (event.key === "PageUp") activeId = items[Math.max(active - 8, 0)]?.id;
    else if (event.key === "Enter" && waiting) eager = true;
    else if (event.key === "Enter") pick(items[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
</script>

<dialog
  class="modal"
  bind:this={dialog}
  aria-label={label}
  oncancel={onclose}
  onclick={({ target }) => target === dialog && close()}
  {@attach modal}
>
  <div class="row query">
    <Search />
    <input
      class="grow"
      role="combobox"
      aria-label={label}
      aria-autocomplete="list"
      aria-expanded={items.length > 0}
      aria-controls="{uid}-list"
      aria-activedescendant={items.length ? `${uid}-${active}` : undefined}
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      enterkeyhint="go"
      {placeholder}
      bind:value={query}
      oninput={() => ([activeId, eager] = [undefined, false])}
      {onkeydown}
    />
    <button type="button" class="button quiet icon narrow-only" aria-label="Close" onclick={close}><X /></button>
  </div>
  <div id="{uid}-list" class="list" role="listbox" aria-label="Results" aria-busy={waiting} hidden={!items.length}>
    {#each items as item, index (item.id)}
      {#if item.group && item.group !== items[index - 1]?.group}
        <div class="note group" aria-hidden="true">{item.group}</div>
      {/if}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{uid}-{index}"
        class="row option"
        role="option"
        aria-selected={index === active}
        onpointermove={() => (activeId = item.id)}
        onclick={() => pick(item)}
      >
        {#if item.icon}<item.icon class="faint" />{/if}
        <span class="truncate name">
          {#each pieces(item) as piece, place (place)}{#if place % 2}<mark>{piece}</mark>{:else}{piece}{/if}{/each}
        </span>
        <span class="note grow truncate">{item.detail}</span>
        {#if item.keys}<kbd class="wide-only">{item.keys}</kbd>{/if}
      </div>
    {/each}
  </div>
  <div role="status">
    {#if later.problem}
      <div class="end"><ProblemBox problem={later.problem} live={false} /></div>
    {:else if !items.length}
      <p class="faint end">{waiting ? "Searching…" : empty}</p>
    {:else if note}
      <p class="note end">{note}</p>
    {/if}
  </div>
</dialog>

<style>
  dialog {
    width: 38rem;
  }
  .query {
    padding: 0 0.5rem 0 0.875rem;
    color: var(--ink-faint);
  }
  input {
    height: 2.875rem;
    border: 0;
    outline: 0;
    background: none;
    color: var(--ink);
    font-size: var(--text-body);
  }
  .list {
    max-height: min(25rem, var(--screen-height) - 2 * var(--modal-gap) - 5.5rem);
    overflow-y: auto;
    padding: 0.375rem;
    border-top: var(--border);
    scroll-padding-block: 2.25rem 0.375rem;
  }
  .group {
    padding: 0.5rem 0.5rem 0.125rem;
    font-weight: 550;
  }
  .option {
    min-height: var(--row-height);
    padding: 0 0.5rem;
    border-radius: var(--radius);
    cursor: pointer;
    &[aria-selected="true"] {
      background: var(--selected);
    }
  }
  .name {
    max-width: 80%;
  }
  mark {
    background: none;
    color: var(--accent);
    font-weight: 600;
  }
  .end {
    padding: 0.625rem 0.875rem;
    border-top: var(--border);
  }
</style>
