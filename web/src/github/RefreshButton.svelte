<!-- @component Asks GitHub again for what a page shows, by a click or by its shortcut. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { offer, withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";

  let { busy, onrefresh }: { busy: boolean; onrefresh: () => unknown } = $props();

  offer(
    "github.refresh",
    () => onrefresh(),
    () => deck.online,
  );
</script>

<button
  class="button quiet icon"
  aria-label="Refresh"
  title={withShortcut("Refresh", "github.refresh")}
  disabled={!deck.online}
  onclick={onrefresh}
>
  <RefreshCw class={busy ? "spin" : ""} />
</button>
