<!-- @component The keys that a phone's keyboard lacks. -->
<script lang="ts">
  import type { Terminal } from "@xterm/xterm";

  /** With `control`, the next letter is sent as with Ctrl held. */
  let { xterm, control = $bindable() }: { xterm: Terminal; control: boolean } = $props();

  const ARROWS = [
    ["Left", "←", "D"],
    ["Down", "↓", "B"],
    ["Up", "↑", "A"],
    ["Right", "→", "C"],
  ];

  const arrow = (letter = "") => `\x1b${xterm.modes.applicationCursorKeysMode ? "O" : "["}${letter}`;
  /** If the focus moved, the phone's keyboard would close. */
  const stay = (event: MouseEvent) => event.preventDefault();
</script>

<div class="row" role="toolbar" aria-label="Terminal keys" tabindex="-1" onmousedown={stay}>
  <button class="button quiet" onclick={() => xterm.input("\x1b")}>Esc</button>
  <button class="button quiet" onclick={() => xterm.input("\t")}>Tab</button>
  <button class="button quiet" aria-pressed={control} onclick={() => (control = !control)}>Ctrl</button>
  <button class="button quiet" aria-label="Ctrl+C" onclick={() => xterm.input("\x03")}>^C</button>
  {#each ARROWS as [name, sign, letter] (name)}
    <button class="button quiet" aria-label={name} onclick={() => xterm.input(arrow(letter))}>{sign}</button>
  {/each}
</div>

<style>
  div {
    flex: none;
    gap: 0.125rem;
    padding: 0.125rem 0.25rem;
    border-top: var(--border);
    background: var(--sunken);
    @media (width >= 48rem) and (pointer: fine) {
      display: none;
    }
  }
  .button {
    flex: 1;
    &[aria-pressed="true"] {
      background: var(--accent);
      color: var(--on-accent);
    }
  }
</style>
