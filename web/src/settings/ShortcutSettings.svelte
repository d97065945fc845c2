<script lang="ts">
  import { spell } from "../lib/keys/chords";
  import { COMMANDS } from "../lib/keys/commands";
  import { COMMAND_IDS, resetAll, shortcutOf } from "../lib/keys/shortcuts";
  import Part from "./Part.svelte";
  import ShortcutRow from "./ShortcutRow.svelte";

  let filter = $state("");
  let asking = $state(false);
  const shown = $derived(
    COMMAND_IDS.filter((id) =>
      `${COMMANDS[id].title} ${spell(shortcutOf(id) ?? "")}`.toLowerCase().includes(filter.trim().toLowerCase()),
    ),
  );

  function reset() {
    if (asking) resetAll();
    asking = !asking;
  }
</script>

<Part
  title="Shortcuts"
  lead="For this browser. Choose one, then press its new keys. A shell keeps its own Ctrl and Alt keys."
>
  {#snippet aside()}
    <button class="button" onclick={reset} onblur={() => (asking = false)}>
      {asking ? "Really reset all?" : "Reset all"}
    </button>
  {/snippet}
  <input class="field" type="search" aria-label="Filter shortcuts" placeholder="Filter" bind:value={filter} />
  <ul class="plain-list frame ruled">
    {#each shown as id (id)}<ShortcutRow {id} />{:else}<li class="faint">Nothing matches.</li>{/each}
  </ul>
</Part>

<style>
  li {
    padding: 0.5rem 0.75rem;
  }
</style>
