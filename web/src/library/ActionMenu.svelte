<!-- @component The commands on offer for a session, as a menu. -->
<script lang="ts">
  import Archive from "@lucide/svelte/icons/archive";
  import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
  import ArrowRightLeft from "@lucide/svelte/icons/arrow-right-left";
  import Download from "@lucide/svelte/icons/download";
  import GitFork from "@lucide/svelte/icons/git-fork";
  import History from "@lucide/svelte/icons/rotate-ccw-clock";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Pin from "@lucide/svelte/icons/pin";
  import PinOff from "@lucide/svelte/icons/pin-off";
  import Trash from "@lucide/svelte/icons/trash";
  import type { CommandId } from "../lib/keys/commands";
  import { onOffer, run } from "../lib/keys/offers.svelte";
  import { stepTo } from "../lib/keys/roving";

  interface Props {
    pinned: boolean;
    opener: HTMLElement;
    /** Hands the focus back, which `onleave` does not. */
    onclose: () => void;
    onleave: () => void;
  }

  let { pinned, opener, onclose, onleave }: Props = $props();
  let menu: HTMLElement;
  const all = $derived([
    { id: "session.rename", label: "Rename…", icon: Pencil },
    { id: "session.pin", label: pinned ? "Unpin" : "Pin", icon: pinned ? PinOff : Pin },
    { id: "session.export", label: "Export…", icon: Download },
    { id: "session.fork", label: "Fork…", icon: GitFork },
    { id: "session.handoff", label: "Hand off…", icon: ArrowRightLeft },
    { id: "session.history", label: "Manage history…", icon: History },
    { id: "session.archive", label: "Archive", icon: Archive },
    { id: "session.restore", label: "Restore", icon: ArchiveRestore },
    { id: "session.delete", label: "Delete…", icon: Trash },
  ] as const);
  const items = $derived(all.filter(({ id }) => onOffer().includes(id)));

  $effect(() => menu.querySelector("button")?.focus());

  function pick(id: CommandId) {
    onclose();
    run(id);
  }

  function onkeydown(event: KeyboardEvent) {
    const buttons = [...menu.querySelectorAll("button")];
    const index = buttons.findIndex((button) => button === event.target);
    const next = buttons[stepTo(event, index, buttons.length, "y") ?? -1];
    if (event.key === "Tab") return onclose();
    if (next) next.focus();
    else if (event.key === "Escape") onclose();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function leave({ target }: Event) {
    if (target instanceof Node && !menu.contains(target) && !opener.contains(target)) onleave();
  }
</script>

<svelte:document onpointerdown={leave} onfocusin={leave} />

<div role="menu" aria-label="Session actions" tabindex="-1" bind:this={menu} {onkeydown}>
  {#each items as item (item.id)}
    <button
      class={["row", { bad: item.id === "session.delete" }]}
      role="menuitem"
      tabindex="-1"
      onclick={() => pick(item.id)}
    >
      <item.icon />
      {item.label}
    </button>
  {/each}
</div>

<style>
  div {
    flex: 1;
    padding: 0.25rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow-large);
  }
  button {
    width: 100%;
    min-height: var(--row-height);
    padding: 0 0.625rem;
    border-radius: var(--radius);
    outline-offset: -2px;
    &:hover,
    &:focus-visible {
      background: var(--hover);
    }
  }
  .bad {
    color: var(--bad);
  }
</style>
