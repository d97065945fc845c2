<!-- @component A session's pull request, with its checks and reviews, or the way to open one. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up-from-line";
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import Send from "@lucide/svelte/icons/send";
  import { ago } from "../github/age.svelte";
  import type { Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { webAddress } from "../lib/text/addresses";
  import { exactly, when } from "../lib/text/format";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import Checks from "./Checks.svelte";
  import FeedbackDialog from "./FeedbackDialog.svelte";
  import ProposalDialog from "./ProposalDialog.svelte";

  const TONES = { open: "good", draft: "plain", merged: "busy", closed: "bad" };

  interface Props {
    session: Session;
    /** GitHub is asked when this changes. Without one, only what the daemon knows is shown. */
    occasion?: string;
    /** Its work cannot be sent anywhere just now. */
    off?: boolean;
    ondone?: () => void;
  }

  let { session, occasion, off = false, ondone }: Props = $props();
  const { id, pull } = $derived(session);
  const asked = new Live(
    () => occasion !== undefined && `${id} ${occasion}`,
    () => deck.call("pulls/get", { id }),
  );
  const hosted = new Live(
    () => id,
    () => deck.call("pulls/hosted", { id }),
  );
  const isOpen = $derived(pull?.state === "open" || pull?.state === "draft");
  const isStuck = $derived(Boolean(pull?.counts.failed) || pull?.reviews.some(({ state }) => state !== "approved"));
  let dialog = $state<"proposal" | "feedback" | null>(null);
</script>

<ProblemBox problem={asked.problem} tone="plain" live={false}><Act onclick={asked.refresh}>Try again</Act></ProblemBox>
{#if pull}
  {const { at, problem, retry_at } = $derived(pull.freshness)}
  <div class="stack frame pull" role="group" aria-label="Pull request">
    <div class="row head">
      <span class="badge" data-tone={TONES[pull.state]}><GitPullRequest /> {pull.state}</span>
      <a class="grow verbatim" href={webAddress(pull.url)} target="_blank" rel="noreferrer">
        #{pull.number}
        <Visible text={pull.title} oneLine />
      </a>
    </div>
    <Checks {pull} />
    <ProblemBox {problem} tone="warn" live={false} />
    <div class="row">
      <p class="note grow" title={exactly(at)}>
        {pull.repository} · seen {ago(at)}{retry_at ? ` · waits until ${when(retry_at)}` : ""}
      </p>
      <Act class="button quiet icon" aria-label="Refresh the pull request" onclick={asked.refresh}>
        <RefreshCw class={asked.loading ? "spin" : ""} />
      </Act>
    </div>
    {#if isOpen && !session.archived}
      <div class="row wrap">
        <Act primary={isStuck} {off} onclick={() => (dialog = "feedback")}><Send /> Send to the agent…</Act>
        <Act {off} onclick={() => (dialog = "proposal")}><ArrowUp /> Update…</Act>
      </div>
    {/if}
  </div>
{/if}
{#if !isOpen && !session.archived && hosted.value}
  <div class="row">
    <Act {off} onclick={() => (dialog = "proposal")}><GitPullRequest /> Open a pull request…</Act>
  </div>
{/if}

{#if dialog === "proposal"}<ProposalDialog {id} {ondone} onclose={() => (dialog = null)} />{/if}
{#if dialog === "feedback"}<FeedbackDialog {id} onclose={() => (dialog = null)} />{/if}

<style>
  .pull {
    gap: 0.375rem;
    padding: 0.625rem 0.75rem 0.75rem;
    font-size: var(--text-ui);
  }
  .head {
    align-items: start;
  }
  a {
    font-weight: 500;
    text-decoration: none;
    white-space: normal;
  }
</style>
