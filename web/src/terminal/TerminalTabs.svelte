<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Plus from "@lucide/svelte/icons/plus";
  import SquareTerminal from "@lucide/svelte/icons/square-terminal";
  import Trash from "@lucide/svelte/icons/trash";
  import type { Terminal } from "../lib/api/types";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import type { DockState } from "./dock.svelte";

  let { dock, onclose }: { dock: DockState; onclose: (terminal: Terminal) => void } = $props();
  let list = $state<HTMLElement>();

  export function focus(index = dock.terminals.indexOf(dock.current as Terminal)) {
    list?.querySelectorAll("button")[index]?.focus();
  }

  function choose({ id }: Terminal) {
    dock.show(id);
    dock.focusing = true;
  }

  function press(event: KeyboardEvent, terminal: Terminal, index: number) {
    const { length } = dock.terminals;
    const wanted = { ArrowLeft: index - 1 + length, ArrowRight: index + 1, Home: 0, End: length - 1 }[event.key];
    if (event.key === "Delete" && deck.online) onclose(terminal);
    if (wanted === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    dock.show((dock.terminals[wanted % length] as Terminal).id);
    focus(wanted % length);
  }
</script>

<div class="row strip">
  {#if dock.terminals.length}
    <div class="row tabs" role="tablist" aria-label="Terminals" bind:this={list}>
      {#each dock.terminals as terminal, index (terminal.id)}
        {const chosen = $derived(terminal.id === dock.current?.id)}
        <button
          class="button quiet"
          role="tab"
          aria-selected={chosen}
          aria-controls="terminal-screen"
          tabindex={chosen ? 0 : -1}
          onclick={() => choose(terminal)}
          onkeydown={(event) => press(event, terminal, index)}
          {@attach (tab) => void (chosen && tab.scrollIntoView({ block: "nearest", inline: "nearest" }))}
        >
          <SquareTerminal />
          {terminal.title}{terminal.exit_code === null ? "" : " (ended)"}
        </button>
      {/each}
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
    aria-label="Close this terminal"
    title="Close this terminal"
    disabled={!deck.online || !dock.current}
    onclick={() => dock.current && onclose(dock.current)}
  >
    <Trash />
  </button>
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
    padding: 0.125rem 0.5rem;
    border-bottom: var(--border);
    background: var(--sunken);
  }
  .tabs {
    gap: 0.125rem;
    overflow-x: auto;
    scrollbar-width: none;
  }
  [role="tab"] {
    outline-offset: -2px;
    font-size: var(--text-small);
    &[aria-selected="true"] {
      background: var(--selected);
      color: var(--ink);
    }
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
