<!-- @component Brings the sidebar back. It shows only while that is out of the way. A far host is named beside it. -->
<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { HOST } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { machines } from "./machines.svelte";

  /** The page below is about all hosts. */
  let { everywhere = false }: { everywhere?: boolean } = $props();
  const { called } = $derived(machines);
</script>

{#if !view.docked}
  <button
    class={["button quiet icon", { called }]}
    aria-label="Open the sidebar"
    title={withShortcut(called ? "A session needs you. Open the sidebar" : "Open the sidebar", "sidebar.toggle")}
    onclick={() => run("sidebar.toggle")}
  >
    <PanelLeft />
  </button>
{/if}
{#if HOST && !everywhere}
  <span class="badge" data-tone="busy" title="This page works on the host {HOST}">
    <span class="truncate">{HOST}</span>
  </span>
{/if}

<style>
  .badge {
    flex: none;
    max-width: 25vw;
  }
  button {
    position: relative;
    margin-left: -0.5rem;
  }
  .called::after {
    content: "";
    position: absolute;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--warn);
    box-shadow: 0 0 0 2px var(--page);
    translate: 7px -7px;
  }
</style>
