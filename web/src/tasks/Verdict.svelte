<!-- @component Where a task stands and why, or what it is doing. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { OF_VERDICT, type Task } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { isRunning, MARKS } from "../lib/status";
  import { when } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import Elapsed from "./Elapsed.svelte";

  /** `children` end the first line. */
  let { task, inRace = false, children }: { task: Task; inRace?: boolean; children?: Snippet } = $props();
  const { verification, landing, progress, queued, undone, decision } = $derived(task);
  const running = $derived(isRunning(task));
  const { status, acts } = $derived(deck.standings.task(task));
  const asks = $derived(status === "waiting");
  const stuck = $derived(asks && decision?.action === "ask" && !task.owed);
  const cause = $derived(task.problem ?? verification?.problem ?? null);
  const isCutOff = $derived(status === "interrupted" || status === "cancelled");
  // That hint names buttons which an attempt's column lacks.
  const problem = $derived(cause && inRace && isCutOff ? { ...cause, hint: "" } : cause);
  const stoppedEarly = $derived(!running && !queued && !landing && task.state !== "finished");
</script>

<div class="row">
  <div class="row grow marks" role="status">
    <StatusMark status={MARKS[status]} />
    {#if stoppedEarly && task.verdict !== "unverified"}<StatusMark status={MARKS[OF_VERDICT[task.verdict]]} />{/if}
    {#if task.stale && !running}<span class="badge" data-tone="warn">Stale</span>{/if}
    {#if queued}<span class="faint">{queued.text}</span>{/if}
  </div>
  <span class="note fixed">
    {#if running}<Elapsed began={progress?.began} />{:else if verification}Checked {when(verification.at)}{/if}
  </span>
  {@render children?.()}
</div>
{#if running}
  {#if stuck}
    <p class="verbatim">It is stuck. {decision?.reason}</p>
  {:else if progress}
    <p class="verbatim">
      {progress.text}{#if progress.check}: <code><Visible text={progress.check} oneLine /></code>{/if}
    </p>
  {/if}
  {#if asks}<p>
      <a class="button primary" href="{HERE}/sessions/{task.session}">
        {stuck ? "Say what to try" : "Answer the agent"}
      </a>
    </p>{/if}
{:else if landing}
  <p>
    Landed on <code>{landing.branch}</code> as
    <code title={landing.commit}>{landing.commit.slice(0, 10)}</code>{landing.accepted_suspect
      ? ", accepted though suspect"
      : ""}.
  </p>
  {#each landing.notes as text, index (index)}<p class="toned verbatim" data-tone="warn"><Ticked {text} /></p>{/each}
{:else}
  <p class="verbatim"><Ticked text={task.reason} /></p>
  {#if decision?.action === "stop" && decision.rule !== "done"}
    <p class="note verbatim">
      Stopped after pass {decision.number}. {decision.reason}
      {#if decision.restored && !task.stale}The files are those of pass {decision.restored.number}, the best.{/if}
    </p>
  {/if}
  {#if undone}<p class="note">Its landing on <code>{undone.branch}</code> was undone.</p>{/if}
  {#each undone?.notes ?? [] as text, index (index)}<p class="toned verbatim" data-tone="warn">
      <Ticked {text} />
    </p>{/each}
  {#if problem?.message !== task.refusal?.problem.message}
    <ProblemBox {problem} tone={isCutOff ? MARKS[status].tone : "bad"} />
  {/if}
  {#each task.denied as title, index (index)}
    <p class="note verbatim">Denied to the agent: <Visible text={title} oneLine /></p>
  {/each}
{/if}
{#if task.on_pass !== "wait" && acts.includes("cancel") && !queued}
  <p class="note">It lands by itself if it passes.</p>
{/if}

<style>
  .marks {
    flex-wrap: wrap;
    row-gap: 0.25rem;
  }
</style>
