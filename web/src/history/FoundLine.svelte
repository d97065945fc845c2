<!-- @component One conversation in an agent's list. -->
<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { fromHome, when } from "../lib/text/format";
  import Visible from "../ui/Visible.svelte";
  import { browsing } from "./browsing.svelte";
  import type { Line } from "./finding";

  let { line }: { line: Line } = $props();
  const { listed } = $derived(line);
  const title = $derived(listed.title || "Untitled");
  const others = $derived(listed.extra_folders.length ? ` and ${listed.extra_folders.length} more` : "");
</script>

<li class="row">
  <button class="grow" data-stop onclick={() => browsing.open({ agent: line.agent, conversation: listed.id })}>
    <span class="truncate name" {title}><Visible text={title} oneLine /></span>
    <span class="truncate note" title={listed.folder}>
      {[line.agentName, listed.updated && when(listed.updated)].filter(Boolean).join(" · ")} ·
      <Visible text={fromHome(deck.home, listed.folder) + others} oneLine />
    </span>
  </button>
  {#if line.session}
    <a
      class="badge"
      data-tone={line.newer ? "warn" : "good"}
      href="{HERE}/sessions/{line.session}"
      title="Open the session"
    >
      {#if line.newer}<span>New activity<span class="wide-only">&nbsp;at the agent</span></span>{:else}In Splashdeck{/if}
    </a>
  {/if}
</li>

<style>
  li {
    gap: 0;
    &:hover,
    &:has(button:focus-visible) {
      background: var(--hover);
    }
  }
  button {
    padding: 0.5rem 0.75rem;
    outline-offset: -2px;
    scroll-margin-block: 3rem;
  }
  .truncate {
    display: block;
  }
  .name {
    font-weight: 550;
  }
  a {
    margin-right: 0.75rem;
    text-decoration: none;
    &:hover {
      text-decoration: underline;
    }
  }
</style>
