<!-- @component A pull request's reviews and checks. Those that failed are never folded away. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDashed from "@lucide/svelte/icons/circle-dashed";
  import CircleMinus from "@lucide/svelte/icons/circle-minus";
  import CircleX from "@lucide/svelte/icons/circle-x";
  import type { PullCheck, PullRequest } from "../lib/api/types";
  import { webAddress } from "../lib/text/addresses";
  import { count } from "../lib/text/format";
  import Fold from "../ui/Fold.svelte";
  import Visible from "../ui/Visible.svelte";

  const LOOKS = {
    failed: { tone: "bad", icon: CircleX },
    running: { tone: "busy", icon: CircleDashed },
    passed: { tone: "good", icon: CircleCheck },
    skipped: { tone: "plain", icon: CircleMinus },
  };
  const STATES = ["failed", "running", "passed", "skipped"] as const;

  let { pull }: { pull: PullRequest } = $props();
  let open = $state(false);
  const counts = $derived(STATES.map((state) => [state, pull.counts[state] ?? 0] as const).filter(([, n]) => n));
  const tally = $derived(counts.map(([state, n], index) => `${index ? n : count(n, "check")} ${state}`).join(", "));
  const unlisted = $derived(counts.reduce((sum, [, n]) => sum + n, 0) - pull.checks.length);
</script>

{#snippet list(checks: readonly PullCheck[])}
  <ul class="plain-list">
    {#each checks as { id, name, state, url } (id)}
      {const look = $derived(LOOKS[state])}
      <li class="row">
        <span class="row toned" data-tone={look.tone} role="img" aria-label={state}><look.icon /></span>
        <a class="truncate" href={webAddress(url)} target="_blank" rel="noreferrer"><Visible text={name} oneLine /></a>
      </li>
    {/each}
  </ul>
{/snippet}

<div>
  {#each pull.reviews as { id, author, state } (id)}
    {const look = $derived(LOOKS[state === "approved" ? "passed" : "failed"])}
    <p class="row">
      <span class="row toned" data-tone={look.tone}><look.icon /></span>
      {author ?? "A deleted user"}
      {state === "approved" ? "approved" : "asked for changes"}
    </p>
  {/each}
  {#if pull.decision === "review_required"}<p class="note">It waits for a review.</p>{/if}
  {#if counts.length}
    <Fold bind:open>
      {#snippet summary()}{tally}{/snippet}
      {@render list(pull.checks)}
      {#if unlisted}<p class="note">And {unlisted} more, on GitHub.</p>{/if}
    </Fold>
    {#if !open && pull.counts.failed}{@render list(pull.checks.filter(({ state }) => state === "failed"))}{/if}
  {:else if !pull.incomplete}
    <p class="note">No check has reported.</p>
  {/if}
  {#if pull.incomplete}<p class="toned" data-tone="warn">{pull.incomplete}</p>{/if}
</div>

<style>
  .row:is(li, p) {
    min-height: 1.5rem;
  }
  a {
    color: inherit;
    text-decoration: none;
    &[href]:hover {
      text-decoration: underline;
    }
  }
</style>
