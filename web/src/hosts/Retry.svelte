<!-- @component Tries a host's link now. What comes of it shows as the link's state. -->
<script lang="ts">
  import { Action } from "../lib/state/action.svelte";
  import { near } from "../lib/state/deck.svelte";

  let { name, link = false }: { name: string; link?: boolean } = $props();
  const action = new Action();
  const label = $derived(action.busy ? "Trying…" : "Retry now");
</script>

<button
  class={link ? "link" : "button"}
  aria-label="{label}: {name}"
  aria-busy={action.busy}
  disabled={!near.online}
  onclick={() => action.run(() => near.call("hosts/retry", { name }))}
>
  {label}
</button>

<style>
  .link {
    min-height: 1.5rem;
  }
</style>
