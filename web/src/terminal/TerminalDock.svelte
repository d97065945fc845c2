<!-- @component Whether the session's terminals are shown. What shows them is loaded on demand. -->
<script lang="ts">
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { useDesk } from "../session/desk.svelte";
  import { DockState } from "./dock.svelte";

  const dock = new DockState(useDesk().session.id);
  let Pane = $state.raw<typeof import("./TerminalPane.svelte").default>();

  offer("terminal.toggle", () => dock.toggle());
  offer(
    "terminal.new",
    () => dock.add(),
    () => deck.online,
  );

  $effect(() => {
    if (!dock.shown) return;
    // The banner at the top tells of a failure.
    import("./TerminalPane.svelte").then(
      (module) => (Pane = module.default),
      () => dock.hide(),
    );
  });
</script>

{#if dock.shown && Pane}<Pane {dock} />{/if}
