<!-- @component Says why the host of this page cannot be reached. -->
<script lang="ts">
  import Unplug from "@lucide/svelte/icons/unplug";
  import { problem } from "../lib/api/problems";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import Banner from "../shell/Banner.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import { hosts } from "./hosts.svelte";
  import Retry from "./Retry.svelte";

  const remote = $derived(hosts.named.get(HOST)?.remote);
  const unknown = problem(`There is no host called ${HOST}.`);
</script>

{#if !remote}
  <div>
    <ProblemBox problem={hosts.loaded ? unknown : hosts.problem}>
      <!-- eslint-disable-next-line no-restricted-syntax -->
      <a class="button" href="/settings/hosts">See the hosts</a>
    </ProblemBox>
  </div>
{:else if remote.state === "failed"}
  <div><ProblemBox problem={remote.problem}><Retry name={HOST} /></ProblemBox></div>
{:else if deck.link.state === "offline" || remote.state === "connecting"}
  <Banner icon={Unplug} tone="warn" title="{remote.state === 'connecting' ? 'Connecting' : 'Reconnecting'} to {HOST}…">
    <Ticked text={remote.problem?.message ?? ""} />
    {#if deck.loaded}Its agents keep working.{/if}
    {#snippet action()}<Retry name={HOST} />{/snippet}
  </Banner>
{/if}

<style>
  div:has(:global(*)) {
    padding: 0.75rem;
  }
</style>
