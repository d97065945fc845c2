<!-- @component Holds the sidebar: beside the page, collapsed, or as a drawer over a narrow one. -->
<script lang="ts">
  import { tick } from "svelte";
  import { offer } from "../lib/keys/offers.svelte";
  import { view } from "../lib/state/view.svelte";
  import Sidebar from "./Sidebar.svelte";

  let side: HTMLElement;
  const shown = $derived(view.docked || view.drawer);

  function enter() {
    const row = side.querySelector<HTMLElement>('[data-row][tabindex="0"]');
    (side.querySelector<HTMLElement>("[aria-current][data-row]") ?? row ?? side.querySelector("a"))?.focus();
  }

  async function show(wanted: boolean, withFocus: boolean) {
    const [wasInside, narrow] = [side.contains(document.activeElement), view.narrow.current];
    if (narrow) view.drawer = wanted;
    else view.collapsed.value = !wanted;
    await tick();
    if (wanted && (withFocus || document.activeElement === document.body)) enter();
    else if (!wanted && wasInside && !narrow) document.querySelector("main")?.focus();
  }

  offer("sidebar.toggle", () => show(!shown, view.narrow.current));
  offer("sidebar.focus", () => show(true, true));

  $effect(() => {
    if (!view.narrow.current) view.drawer = false;
  });
  $effect.pre(() => {
    if (!view.drawer) return;
    const opener = document.activeElement as HTMLElement;
    return async () => {
      await tick();
      if (document.activeElement !== document.body && !side.contains(document.activeElement)) return;
      (opener.isConnected ? opener : document.querySelector("main"))?.focus();
    };
  });
</script>

<svelte:window onkeydown={({ key }) => key === "Escape" && !view.dialog && (view.drawer = false)} />

<div class={["side", { drawer: view.drawer }]} hidden={!shown} bind:this={side}><Sidebar /></div>
{#if view.drawer}<div class="scrim" role="presentation" onclick={() => (view.drawer = false)}></div>{/if}

<style>
  .side {
    flex: none;
    width: var(--sidebar-width);
    border-right: var(--border);
    background: var(--sunken);
  }
  .drawer {
    position: fixed;
    z-index: 21;
    inset: 0 auto 0 0;
    width: min(20rem, 85vw);
    padding: env(safe-area-inset-top) 0 env(safe-area-inset-bottom) env(safe-area-inset-left);
    box-shadow: var(--shadow-large);
  }
  .scrim {
    position: fixed;
    z-index: 20;
    inset: 0;
    background: var(--scrim);
    cursor: pointer;
  }
</style>
