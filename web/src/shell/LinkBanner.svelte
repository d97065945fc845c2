<!-- @component Says so when the page is not in step with the daemon. -->
<script lang="ts">
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const problem = $derived(deck.link.state === "refused" ? deck.link.problem : deck.problem);
</script>

{#if deck.link.state === "offline"}
  <p class="row" data-tone="warn" role="status">
    <span class="row toned"><WifiOff /> <strong>Offline</strong></span>
    Splashdeck cannot be reached. Trying again…
  </p>
{:else if problem}
  <div>
    <ProblemBox {problem}><button class="button" onclick={() => location.reload()}>Reload the page</button></ProblemBox>
  </div>
{/if}

<style>
  p {
    padding: 0.4375rem 1rem;
    border-bottom: 1px solid var(--tone-line);
    background: var(--tone-wash);
  }
  span {
    flex: none;
  }
  div {
    padding: 0.75rem;
  }
</style>
