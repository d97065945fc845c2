<!-- @component The ways to send a prompt, which are several while the agent works, and to stop the agent. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import CornerDownRight from "@lucide/svelte/icons/corner-down-right";
  import ListPlus from "@lucide/svelte/icons/list-plus";
  import Square from "@lucide/svelte/icons/square";
  import Zap from "@lucide/svelte/icons/zap";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { firstClick } from "../ui/clicks";
  import { DELIVERY_KEYS, type Delivery } from "./keys";

  interface Props {
    active: boolean;
    steerable: boolean;
    /** Whether there is a prompt. */
    written: boolean;
    ready: boolean;
    stopping: boolean;
    onsend: (delivery: Delivery) => void;
    onstop: () => void;
  }

  const WAYS = [
    { delivery: "steer", label: "Steer", icon: CornerDownRight, effect: "Add this to the turn under way" },
    { delivery: "interrupt", label: "Interrupt", icon: Zap, effect: "Stop the turn, and send this now" },
    { delivery: "queue", label: "Queue", icon: ListPlus, effect: "Send this when the turn is over" },
  ] as const;

  let { active, steerable, written, ready, stopping, onsend, onstop }: Props = $props();
</script>

<div class="row buttons">
  {#if active}
    {#each written ? WAYS.slice(steerable ? 0 : 1) : [] as way (way.delivery)}
      <button
        class={["button way", way.delivery === "queue" ? "primary" : "quiet"]}
        title="{way.effect} ({DELIVERY_KEYS[way.delivery]})"
        disabled={!ready}
        onclick={() => onsend(way.delivery)}
      >
        <way.icon />
        {way.label}
      </button>
    {/each}
    <!-- It appears where Send was. -->
    <button
      class="button stop"
      title={withShortcut("Stop the agent", "turn.stop")}
      disabled={stopping || !deck.online}
      onclick={firstClick(onstop)}
    >
      <Square />
      {stopping ? "Stopping…" : "Stop"}
    </button>
  {:else}
    <button
      class="button primary icon"
      aria-label="Send"
      title="Send (Enter)"
      disabled={!ready}
      onclick={() => onsend("queue")}
    >
      <ArrowUp />
    </button>
  {/if}
</div>

<style>
  .buttons {
    flex: none;
    gap: 0.25rem;
    margin-left: auto;
  }
  .stop :global(.lucide) {
    width: 10px;
    fill: currentColor;
  }
</style>
