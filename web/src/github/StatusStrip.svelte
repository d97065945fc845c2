<!-- @component The foot of a page: what is in the way, what is shown and how old it is, the login and its quota. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import type { Freshness } from "../lib/api/types";
  import { exactly, when } from "../lib/text/format";
  import Act from "../ui/Act.svelte";
  import { account } from "./account.svelte";
  import { ago } from "./age.svelte";
  import Notice from "./Notice.svelte";

  interface Props {
    /** Of each answer that is shown. The oldest counts. */
    ages: Freshness[];
    /** The quota is read again when this ends. */
    busy: boolean;
    /** The quota that the page spends. */
    resource: "core" | "graphql";
    onretry: () => unknown;
    /** Counts and progress. */
    children: Snippet;
  }

  let { ages, busy, resource, onretry, children }: Props = $props();
  const oldest = $derived(ages.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at))[0]);
  const quota = $derived(account.status?.quotas.find((each) => each.resource === resource));
  const stale = $derived(ages.find(({ problem }) => problem)?.problem);
  const problem = $derived.by(() => {
    const { problem, gap, unsaved } = account;
    const cause = problem ?? stale;
    if (cause) return { ...cause, message: `This is what was last known. ${cause.message}` };
    if (gap) return { ...gap, message: `Some repositories are not listed. ${gap.message}` };
    return unsaved && { ...unsaved, message: `This view was not stored. ${unsaved.message}` };
  });

  $effect(() => {
    if (!busy) untrack(() => account.check());
  });
</script>

{#if problem}
  <Notice title={problem.message} text={problem.hint}>
    <Act off={account.opening} onclick={onretry}>Try again</Act>
  </Notice>
{/if}
<footer class="row note">
  <div class="row grow counts">{@render children()}</div>
  {#if oldest}<span title="The oldest answer is from {exactly(oldest.at)}">Updated {ago(oldest.at)}</span>{/if}
  {#if quota}
    <span
      class={quota.remaining < quota.limit / 4 ? "toned" : "wide-only"}
      data-tone="warn"
      title="{quota.remaining} of {quota.limit} left. It is filled again at {when(quota.resets)}."
    >
      {Math.floor((100 * quota.remaining) / quota.limit)}% of quota left
    </span>
  {/if}
  <span class="wide-only" title="The login that gh has">@{account.login}</span>
</footer>

<style>
  footer {
    flex: none;
    flex-wrap: wrap;
    gap: 0 1rem;
    min-height: 2.25rem;
    padding: 0.25rem 1rem;
    border-top: var(--border);
  }
  .counts {
    flex: 1 1 14rem;
    flex-wrap: wrap;
    gap: 0 0.75rem;
  }
</style>
