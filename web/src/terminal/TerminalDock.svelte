<!-- @component Whether the session's terminals are shown. What shows them is loaded on demand. -->
<script lang="ts">
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import { DockState } from "./dock.svelte";

  const dock = new DockState(useDesk().session.id);

  offer("terminal.toggle", () => dock.toggle());
  offer(
    "terminal.new",
    () => dock.add(),
    () => deck.online,
  );
</script>

{#if dock.shown}<Lazy load={() => import("./TerminalPane.svelte")} props={{ dock }} what="the terminal" />{/if}
