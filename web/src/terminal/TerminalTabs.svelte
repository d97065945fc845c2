<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Plus from "@lucide/svelte/icons/plus";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import type { DockState } from "./dock.svelte";

  let { dock, onclose }: { dock: DockState; onclose: (id: string) => void } = $props();
  let strip: HTMLElement;

  const tabs = $derived(
    dock.terminals.map(({ id, title, exit_code }) => ({
      id,
      label: exit_code === null ? title : `${title} (ended)`,
      icon: SquareTerminal,
      closable: deck.online,
    })),
  );

  export function focus() {
    strip.querySelector<HTMLElement>('[aria-selected="true"]')?.focus();
  }
</script>

<div class="row strip" bind:this={strip}>
  {#if tabs.length}
    <!-- A click, or Enter on a tab, goes on into the terminal. Arrow keys stay among the tabs. -->
    <div class="row" role="presentation" onclick={() => (dock.focusing = true)}>
      <Tabs
        label="Terminals"
        {tabs}
        selected={dock.current?.id}
        controls="terminal-screen"
        onselect={(id) => dock.show(id)}
        {onclose}
      />
    </div>
  {/if}
  <button
    class="button quiet icon"
    aria-label="New terminal"
    title={withShortcut("New terminal", "terminal.new")}
    disabled={!deck.online}
    onclick={() => dock.add()}
  >
    <Plus />
  </button>
  <span class="grow note truncate"><span class="wide-only">Shift+Esc leaves the terminal</span></span>
  <button
    class="button quiet icon"
    aria-label="Hide the terminal"
    title={withShortcut("Hide the terminal", "terminal.toggle")}
    onclick={() => dock.hide()}
  >
    <ChevronDown />
  </button>
</div>

<style>
  .strip {
    flex: none;
    gap: 0.125rem;
    padding: 0.1875rem 0.5rem;
    border-bottom: var(--border);
    background: var(--sunken);
  }
  .note {
    padding-right: 0.375rem;
    text-align: end;
    visibility: hidden;
  }
  :global(section:has(.xterm.focus)) .note {
    visibility: visible;
  }
</style>
