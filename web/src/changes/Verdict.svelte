<!-- @component Where a task stands, and the evidence for it. -->
<script lang="ts">
  import type { Task } from "../lib/api/types";
  import { isRunning, taskStatus } from "../lib/status";
  import { when } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import CheckList from "./CheckList.svelte";

  let { task }: { task: Task } = $props();
  const { verification, landing } = $derived(task);
  const running = $derived(isRunning(task));
</script>

<div class="row" role="status">
  <StatusMark status={taskStatus(task)} />
  {#if task.stale && !running}<span class="badge" data-tone="warn">Stale</span>{/if}
  {#if verification && !running}<span class="note time">Checked {when(verification.at)}</span>{/if}
</div>
{#if landing}
  <p>
    Landed on <code>{landing.branch}</code> as
    <code title={landing.commit}>{landing.commit.slice(0, 10)}</code>{landing.accepted_suspect
      ? ", accepted though suspect"
      : ""}.
  </p>
{:else if !running}
  <p class="verbatim"><Ticked text={task.reason} /></p>
{/if}
{#if !running}
  <ProblemBox problem={task.problem ?? verification?.problem ?? null} />
  {#each task.denied as title, index (index)}
    <p class="note verbatim">Denied to the agent: <Visible text={title} oneLine /></p>
  {/each}
  {#if verification?.results.length}
    {#key verification.at}
      {#if task.stale}<p class="label">The last run, on earlier content</p>{/if}
      <CheckList results={verification.results} />
      {#if verification.base_results.length}
        <div>
          <p class="label">Second run, with the base's own tests and settings</p>
          <p class="note verbatim">Put back: <Visible text={verification.restored.join(", ")} oneLine /></p>
          <CheckList results={verification.base_results} />
        </div>
      {/if}
    {/key}
  {/if}
{/if}

<style>
  .time {
    margin-left: auto;
  }
</style>
