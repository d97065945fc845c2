<!-- @component The agent's settings. Each shows what the agent has, which changes only if the agent agrees. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { Option } from "../lib/api/types";
  import { offer, withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import OptionMenu from "./OptionMenu.svelte";
  import Popup from "./Popup.svelte";

  interface Props {
    options: Option[];
    /** Whether a change is under way. */
    busy: boolean;
    reveal: () => Promise<void>;
    onpick: (option: string, value: string) => void;
    /** The menu has closed, and the focus needs a place. */
    ondone: () => void;
  }

  const ORDER = ["model", "mode", "effort", "other"];

  const speaksForItself = ({ category, current }: Option) =>
    category === "mode" || (category === "model" && current !== "default");

  let { options, busy, reveal, onpick, ondone }: Props = $props();
  let openId = $state<string>();
  let left = $state(0);
  let root: HTMLElement;
  const sorted = $derived(options.toSorted((a, b) => ORDER.indexOf(a.category) - ORDER.indexOf(b.category)));
  const enabled = $derived(deck.online && !busy);
  // As text, so that news of other controls does not move the highlight in an open menu.
  const opened = $derived(JSON.stringify(options.find(({ id }) => id === openId)));
  const open: Option | undefined = $derived(opened ? JSON.parse(opened) : undefined);

  for (const category of ["model", "mode", "effort"] as const) {
    const place = () => sorted.findIndex((option) => option.category === category);
    offer(
      `composer.${category}`,
      () => reveal().then(() => show(place())),
      () => enabled && place() >= 0,
    );
  }

  $effect(() => {
    if (openId !== undefined && !(enabled && open)) close();
  });

  function show(index: number) {
    const button = root.querySelectorAll("[aria-haspopup]")[index];
    left = (button?.getBoundingClientRect().left ?? 0) - (root.offsetParent?.getBoundingClientRect().left ?? 0);
    openId = sorted[index]?.id;
  }

  function close() {
    openId = undefined;
    ondone();
  }

  function pick({ id, current }: Option, value: string) {
    close();
    if (value !== current) onpick(id, value);
  }

  function leave({ target }: Event) {
    if (!(target instanceof Node && root.contains(target))) openId = undefined;
  }
</script>

<svelte:document onpointerdown={leave} onfocusin={leave} />

<div class="pickers" bind:this={root}>
  <div class="row buttons">
    {#each sorted as option, index (option.id)}
      {const current = $derived(option.values.find(({ id }) => id === option.current)?.label ?? option.current)}
      <button
        class="button quiet"
        aria-label="{option.label}: {current}"
        aria-haspopup="listbox"
        aria-expanded={option.id === open?.id}
        title={option.category === "other" ? option.label : withShortcut(option.label, `composer.${option.category}`)}
        disabled={!enabled}
        onclick={() => (option.id === open?.id ? close() : show(index))}
      >
        {#if !speaksForItself(option)}<span class="name">{option.label}</span>{/if}
        <span class="truncate">{current}</span>
        <ChevronDown />
      </button>
    {/each}
  </div>
  {#if open}
    {#key open.id}
      <Popup {left}><OptionMenu option={open} onpick={(value) => pick(open, value)} onclose={close} /></Popup>
    {/key}
  {/if}
</div>

<style>
  .pickers {
    flex: 1;
    min-width: 0;
    &:has(button) {
      flex-basis: 7rem;
    }
  }
  .buttons {
    gap: 0;
    flex-wrap: wrap;
    /* A finger can slide the row, and the keyboard leaves no room for a second one. */
    @media (pointer: coarse), (width < 48rem) {
      flex-wrap: nowrap;
      overflow-x: auto;
      padding-right: 0.75rem;
      scrollbar-width: none;
      mask-image: linear-gradient(to left, transparent, var(--ink) 1rem);
    }
  }
  .button {
    gap: 0.25rem;
    max-width: 14rem;
    padding-inline: 0.4375rem 0.25rem;
    font-size: var(--text-small);
    white-space: nowrap;
    outline-offset: -2px;
    :global(.lucide) {
      width: 12px;
    }
  }
  .name {
    font-weight: 400;
  }
</style>
