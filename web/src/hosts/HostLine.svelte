<!-- @component One host in Settings: its link, and a way to remove it. -->
<script lang="ts">
  import type { Remote } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { near } from "../lib/state/deck.svelte";
  import { baseOf, HOST } from "../lib/state/host";
  import { forgetHost } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { LINKS } from "./links";
  import Retry from "./Retry.svelte";

  let { remote }: { remote: Remote } = $props();
  const { label, tone } = $derived(LINKS[remote.state]);
  const action = new Action();
  let asking = $state(false);

  async function remove() {
    const { name } = remote;
    await near.call("hosts/remove", { name });
    // The name may come to mean another machine.
    forgetHost(name);
    if (name === HOST) view.go("/settings/hosts", "");
  }
</script>

<li class="stack" aria-label={remote.name}>
  <div class="row">
    <div class="grow">
      <a class="link" href="{baseOf(remote.name)}/">{remote.name}</a>
      <p class="note mono truncate">{remote.target}</p>
    </div>
    <span class="badge" data-tone={tone}>{label}</span>
    <button class="button" aria-expanded={asking} onclick={() => (asking = !asking)}>
      {asking ? "Keep" : "Remove…"}
    </button>
  </div>
  {#if asking}
    <div class="row">
      <p class="grow">
        Its sessions stay there, and its agents keep working. This browser's drafts for it are deleted.
      </p>
      <button class="button primary grave" disabled={!near.online} onclick={() => action.run(remove)}>Remove</button>
    </div>
  {/if}
  <ProblemBox problem={action.problem} />
  <ProblemBox problem={remote.problem} {tone} live={false}><Retry name={remote.name} /></ProblemBox>
</li>

<style>
  li {
    padding: 0.625rem 0.75rem;
  }
</style>
