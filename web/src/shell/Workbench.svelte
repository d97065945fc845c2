<!-- @component Everything behind the sign-in, and the commands that lead from page to page. -->
<script lang="ts">
  import { queue } from "../attention/queue.svelte";
  import { dispatch, offer } from "../lib/keys/offers.svelte";
  import { deck, near } from "../lib/state/deck.svelte";
  import { desktop } from "../lib/state/desktop.svelte";
  import { guardUnsaved, keepPrivate } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import Dialogs from "./Dialogs.svelte";
  import LinkBanner from "./LinkBanner.svelte";
  import { machines } from "./machines.svelte";
  import Page from "./Page.svelte";
  import SideDock from "./SideDock.svelte";
  import Title from "./Title.svelte";

  let main: HTMLElement;
  const elsewhere = () => machines.outlines.some(({ sessions, current }) => sessions.some((one) => one !== current));
  const toWaiting = () => machines.step(1, ({ waiting }) => waiting);

  for (const page of ["actions", "agents", "attention", "github", "history", "library", "settings", "tasks"] as const) {
    offer(`${page}.open`, () => view.go(`/${page}`));
  }
  offer("session.next", () => machines.step(1), elsewhere);
  offer("session.previous", () => machines.step(-1), elsewhere);
  offer("session.waiting", toWaiting, () => machines.called);

  $effect.pre(() => keepPrivate(deck.history));
  // A window needs no permission for notifications, so there they begin turned on.
  $effect(() => desktop.once(() => (queue.notify.value = true)));

  function skip(event: MouseEvent) {
    event.preventDefault();
    main.focus();
  }
</script>

<svelte:window onpopstate={view.arrive} onclick={view.follow} onkeydown={dispatch} onbeforeunload={guardUnsaved} />

<Title />
<a class="button skip" href="#main" hidden={view.drawer} onclick={skip}>Skip to the page</a>
<div class="workbench">
  <SideDock />
  <main id="main" tabindex="-1" inert={view.drawer} bind:this={main}>
    <LinkBanner />
    <Page />
  </main>
</div>
<Dialogs />

{#if near.loaded && (queue.notify.value || queue.sound.value)}
  <div hidden><Lazy load={() => import("../attention/Alerts.svelte")} what="notifications" /></div>
{/if}

<style>
  .workbench {
    display: flex;
    height: 100%;
    overflow: clip;
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: 0;
  }
  .skip {
    position: fixed;
    z-index: 30;
    inset: 0.625rem auto auto 0.5rem;
    &:not(:focus) {
      translate: 0 -5rem;
    }
  }
</style>
