<!-- @component The button in a session's header for what is done to the session as a whole. -->
<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { offer } from "../lib/keys/offers.svelte";
  import type { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { isDesign } from "../lib/status";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";

  /** The header shows why `action` failed. */
  let { action }: { action: Action } = $props();
  const desk = useDesk();
  const { session } = $derived(desk);
  let open = $state<"menu" | "rename" | "export" | "handoff">();
  let button = $state<HTMLElement>();
  const online = () => deck.online;
  const onclose = () => (open = undefined);
  const pin = () => action.run(() => deck.call("library/pin", { id: session.id, pinned: !session.pinned }));

  offer("session.rename", () => (open = "rename"), online);
  offer("session.export", () => (open = "export"), online);
  offer(
    "session.handoff",
    () => (open = "handoff"),
    () => deck.online && !session.archived && !isDesign(session),
  );
  offer("session.pin", pin, online);

  function closeMenu() {
    onclose();
    button?.focus();
  }
</script>

<div>
  <button
    class="button quiet icon"
    aria-label="Session actions"
    title="Rename, pin, export and more"
    aria-haspopup="menu"
    aria-expanded={open === "menu"}
    disabled={!deck.online}
    bind:this={button}
    onclick={() => (open = open ? undefined : "menu")}
  >
    <Ellipsis />
  </button>
  <div class="over">
    {#if open === "menu" && button}
      <Lazy
        load={() => import("./ActionMenu.svelte")}
        props={{ pinned: session.pinned, opener: button, onclose: closeMenu, onleave: onclose }}
        what="the menu"
      />
    {:else if open === "rename"}
      <Lazy load={() => import("./RenameDialog.svelte")} props={{ session, onclose }} what="the title's form" modal />
    {:else if open === "handoff"}
      <Lazy
        load={() => import("../handoff/HandoffDialog.svelte")}
        props={{ session, onclose }}
        what="the handoff's form"
        modal
      />
    {:else if open === "export"}
      <Lazy load={() => import("./ExportDialog.svelte")} props={{ session, onclose }} what="the export's form" modal />
    {/if}
  </div>
</div>

<style>
  div {
    position: relative;
    display: flex;
  }
  .over {
    position: absolute;
    z-index: 10;
    inset: calc(100% + 0.25rem) 0 auto auto;
    width: 13rem;
  }
</style>
