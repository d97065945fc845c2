<!-- @component The branch's pull request. GitHub is asked when this appears, after a push, and on request. -->
<script lang="ts">
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import type { LocalBranch, PullRequest } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { count } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const TONES = { open: "good", draft: "plain", merged: "busy", closed: "bad" };

  let { branch }: { branch: LocalBranch } = $props();
  const { id } = useDesk().session;
  const pull = new Latest<PullRequest | null>();
  const occasion = $derived(`${branch.name} ${branch.published && !branch.unpushed}`);

  const refresh = () => pull.load(deck.call("review/pull_request", { id }));

  $effect(() => {
    if (deck.online && occasion) void refresh();
  });

  function facts({ decision, passed, failed, pending }: PullRequest): string {
    const checks = Object.entries({ failed, running: pending, passed }).filter(([, number]) => number);
    const words = checks.map(([what, number], index) => `${index ? number : count(number, "check")} ${what}`);
    return [decision?.replace("_", " "), words.join(", ")].filter(Boolean).join(" · ");
  }
</script>

<ProblemBox problem={pull.problem} tone="plain" live={false}>
  <button class="button" disabled={!deck.online} onclick={refresh}>Try again</button>
</ProblemBox>
{#if pull.value}
  {const { number, title, url, state } = $derived(pull.value)}
  <div class="row frame pull">
    <span class="badge" data-tone={TONES[state]}><GitPullRequest /> {state}</span>
    <div class="grow">
      <a class="verbatim" href={url} target="_blank" rel="noreferrer">#{number} {title}</a>
      <p class="note">{facts(pull.value)}</p>
    </div>
    <button class="button quiet icon" aria-label="Refresh the pull request" disabled={!deck.online} onclick={refresh}>
      <RefreshCw class={pull.loading ? "spin" : ""} />
    </button>
  </div>
{/if}

<style>
  .pull {
    padding: 0.5rem 0.375rem 0.5rem 0.625rem;
  }
  a {
    font-weight: 500;
    text-decoration: none;
  }
</style>
