<!-- @component One task: its verdict, what can be done about it, and the evidence or the diff. -->
<script lang="ts">
  import Flag from "@lucide/svelte/icons/flag";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Play from "@lucide/svelte/icons/play";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Workflow from "@lucide/svelte/icons/workflow";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { isRunning, itemLabel } from "../lib/status";
  import { when } from "../lib/text/format";
  import TaskPull from "../pulls/TaskPull.svelte";
  import Missing from "../session/Missing.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Actions from "./Actions.svelte";
  import Diff from "./Diff.svelte";
  import Evidence from "./Evidence.svelte";
  import { Explained } from "./explained.svelte";
  import { linesOf } from "./lines";
  import LinesField from "./LinesField.svelte";
  import PageBar from "./PageBar.svelte";
  import PageBody from "./PageBody.svelte";
  import Verdict from "./Verdict.svelte";

  let { id }: { id: string } = $props();
  const explained = new Explained(() => id);
  const action = new Action();
  const { value: explanation, task, session } = $derived(explained);
  const later = $derived(task && session && !task.landing && session.task !== task.id ? session.task : null);
  const idle = $derived(Boolean(task && !(isRunning(task) || task.queued || task.landing || later || action.busy)));
  const tab = $derived(new URLSearchParams(view.search).has("diff") ? "diff" : "evidence");
  const tabs = $derived([
    { id: "evidence", label: "Evidence" },
    { id: "diff", label: "Diff", count: task?.stale ? undefined : task?.verification?.changed.length },
  ]);

  const lacksChecks = $derived(task?.contract.checks.length === 0 && task.contract.hidden.length === 0);
  let typed = $state<string>();
  const checks = $derived(typed ?? task?.contract.withheld.join("\n") ?? "");
  const ready = $derived(idle && (!lacksChecks || checks.trim() !== ""));

  const verify = () =>
    action.run(async () => {
      const started = await deck.call("work/verify", {
        id: task?.id ?? id,
        checks: lacksChecks ? linesOf(checks) : null,
      });
      if (started.id !== task?.id) view.go(`/tasks/${started.id}`);
    });
  const resume = () => action.run(() => deck.call("tasks/resume", { id: task?.id ?? id }));

  offer("work.verify", verify, () => ready && deck.online);
</script>

<svelte:window onfocus={explained.lookAgain} />

{#if explained.problem}
  <Missing problem={explained.problem} />
{:else if explanation && task && session}
  <PageBar title={task.title}>
    {#snippet facts()}
      {deck.projects.get(session.project)?.name} · {session.item
        ? `${itemLabel(session.item)} · `
        : ""}{session.agent_name} · {when(task.created)} · <code>{task.id}</code>
    {/snippet}
    {#if task.plan}
      <a class="button quiet" href="{HERE}/plans/{task.plan}" aria-label="Plan">
        <Workflow /> <span class="wide-only">Plan</span>
      </a>
    {/if}
    {#if task.race}
      <a class="button quiet" href="{HERE}/races/{task.race}" aria-label="Race">
        <Flag /> <span class="wide-only">Race</span>
      </a>
    {/if}
    <a class="button quiet" href="{HERE}/sessions/{session.id}" aria-label="Conversation">
      <MessageSquare /> <span class="wide-only">Conversation</span>
    </a>
  </PageBar>
  <PageBody
    label="Verification"
    noun="task"
    {tabs}
    {tab}
    onselect={(chosen) => view.replace(view.path + (chosen === "diff" ? "?diff" : ""))}
  >
    {#snippet standing()}
      <Verdict {task} />
      {#if later}<p>This work has since been given <a href="{HERE}/tasks/{later}">other checks</a>.</p>{/if}
      {#if lacksChecks && idle}
        <LinesField label="Checks" hint="one command per line" bind:value={() => checks, (text) => (typed = text)} />
      {/if}
      <ProblemBox problem={action.problem} />
      <Actions {session} {task} barred={later ? "It has since been given other checks" : undefined}>
        {#if explanation.resumable && !isRunning(task) && !later}
          <Act primary off={action.busy} onclick={resume}><RotateCw /> Resume</Act>
        {/if}
        <Act off={!ready} onclick={verify}><Play /> Verify</Act>
      </Actions>
      {#if !later}<TaskPull {session} {task} />{/if}
    {/snippet}
    {#if tab === "diff"}
      <Diff id={task.id} occasion={explained.occasion} />
    {:else}
      <Evidence {task} {explanation} />
    {/if}
  </PageBody>
{/if}
