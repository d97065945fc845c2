<!-- @component Everything behind the sign-in: the sidebar, the page that the address names, and dialogs. -->
<script lang="ts">
  import { dispatch } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import SessionScreen from "../session/SessionScreen.svelte";
  import TaskScreen from "../session/TaskScreen.svelte";
  import AddProjectDialog from "./AddProjectDialog.svelte";
  import Home from "./Home.svelte";
  import LinkBanner from "./LinkBanner.svelte";
  import NewSessionDialog from "./NewSessionDialog.svelte";
  import Sidebar from "./Sidebar.svelte";

  deck.connect();
  const address = $derived(view.path);

  function enter(side: HTMLElement) {
    if (view.drawer) side.querySelector("a")?.focus();
  }
</script>

<svelte:window
  onpopstate={view.arrive}
  onclick={view.follow}
  onkeydown={(event) => (event.key === "Escape" ? (view.drawer = false) : dispatch(event))}
/>

<div class="workbench">
  <div class={["side", { out: view.drawer }]} {@attach enter}><Sidebar /></div>
  {#if view.drawer}
    <button class="scrim narrow-only" aria-label="Close the sidebar" onclick={() => (view.drawer = false)}></button>
  {/if}
  <main tabindex="-1">
    <LinkBanner />
    {#if deck.loaded}
      {#key address}
        {#if view.route.page === "home"}
          <Home projectId={view.route.project} />
        {:else if view.route.page === "session"}
          <SessionScreen id={view.route.id} />
        {:else}
          <TaskScreen id={view.route.id} />
        {/if}
      {/key}
    {/if}
  </main>
</div>

{#if view.dialog?.name === "session"}
  <NewSessionDialog preselected={view.dialog.project} />
{:else if view.dialog?.name === "project"}
  <AddProjectDialog />
{/if}

<style>
  .workbench {
    display: flex;
    height: 100%;
    overflow: hidden;
  }
  .side {
    flex: none;
    width: var(--sidebar-width);
    border-right: var(--border);
    background: var(--sunken);
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: 0;
  }
  .scrim {
    position: fixed;
    z-index: 2;
    inset: 0;
    background: var(--scrim);
  }
  @media (width < 48rem) {
    .side {
      position: fixed;
      z-index: 3;
      inset: 0 auto 0 0;
      width: min(19rem, 85vw);
      &:not(.out) {
        display: none;
      }
    }
  }
</style>
