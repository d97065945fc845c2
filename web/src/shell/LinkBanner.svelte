<!-- @component Says so when the page is not in step with the daemon. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import X from "@lucide/svelte/icons/x";
  import { deck, near } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Banner from "./Banner.svelte";
  import { machines } from "./machines.svelte";
  import RestartNotice from "./RestartNotice.svelte";

  const problem = $derived(near.link.state === "refused" ? near.link.problem : deck.problem);
  let partMissing = $state(false);

  $effect(() => {
    // Sent for any `import()` that fails. A browser may remember the failure, so only a reload is sure to help.
    const note = () => (partMissing = true);
    addEventListener("vite:preloadError", note);
    return () => removeEventListener("vite:preloadError", note);
  });
</script>

{#snippet reload()}
  <button class="button" onclick={() => location.reload()}>Reload the page</button>
{/snippet}

{#if near.link.state === "offline"}
  <Banner icon={WifiOff} tone="warn" title="Offline">
    Splashdeck cannot be reached. Trying again…
    {#if partMissing}Part of the page could not be loaded.{/if}
    {#snippet action()}<button class="button" onclick={near.check}>Retry now</button>{/snippet}
  </Banner>
{:else if problem}
  <div><ProblemBox {problem}>{@render reload()}</ProblemBox></div>
{:else if partMissing}
  <Banner icon={CircleAlert} tone="warn" title="Part of the page could not be loaded.">
    The connection was down, or Splashdeck has been upgraded. {deck.history ? "A reload keeps your drafts." : ""}
    {#snippet action()}
      {@render reload()}
      <button class="button quiet icon" aria-label="Dismiss" onclick={() => (partMissing = false)}><X /></button>
    {/snippet}
  </Banner>
{/if}
{#if HOST && near.online && machines.parts}<machines.parts.HostBanner />{/if}
{#if deck.restart && deck.online}
  <RestartNotice restart={deck.restart} ondismiss={() => (deck.restart = null)} />
{/if}

<style>
  div {
    padding: 0.75rem;
  }
</style>
