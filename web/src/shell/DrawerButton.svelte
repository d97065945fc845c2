<!-- @component Brings the sidebar back. It shows only while that is out of the way. -->
<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { view } from "../lib/state/view.svelte";
  import { outline } from "./outline.svelte";

  const called = $derived(outline.waiting.some((session) => session !== outline.current));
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

<style>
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
