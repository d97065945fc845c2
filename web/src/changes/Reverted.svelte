<!-- @component Reverts that can be undone, and why the last revert or undo was refused. -->
<script lang="ts">
  import { count, when } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import type { Feed } from "./feed.svelte";

  const FIRST = 3;

  /** With `path`, only that file's latest. */
  let { feed, path }: { feed: Feed; path?: string } = $props();
  let limit = $state(FIRST);
  const reverts = $derived(path ? feed.reverts.filter((revert) => revert.path === path).slice(0, 1) : feed.reverts);
</script>

<ProblemBox problem={feed.reverting.problem}>
  <button class="link" onclick={() => (feed.reverting.problem = null)}>Dismiss</button>
</ProblemBox>
{#if reverts.length}
  <ul class="plain-list" aria-label="Reverted files">
    {#each reverts.slice(0, limit) as revert (revert.id)}
      <li class="row">
        <span class="note grow truncate" title={revert.path}>
          Reverted <Visible text={revert.path} oneLine /> · {when(revert.at)}
        </span>
        <button
          class="button quiet"
          aria-label="Undo the revert of {revert.path}"
          title={feed.hindrance}
          disabled={Boolean(feed.hindrance) || feed.reverting.busy}
          onclick={() => feed.undo(revert)}
        >
          Undo
        </button>
      </li>
    {/each}
  </ul>
  {#if reverts.length > limit}
    <button class="link" onclick={() => (limit = Infinity)}>
      Show {count(reverts.length - limit, "earlier revert")}
    </button>
  {/if}
{/if}

<style>
  .button {
    margin-right: -0.5rem;
  }
</style>
