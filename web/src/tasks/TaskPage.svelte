<!-- @component One task: its verdict, what can be done about it, and the evidence or the diff. -->
<script lang="ts">
  import Flag from "@lucide/svelte/icons/flag";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Workflow from "@lucide/svelte/icons/workflow";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { itemLabel } from "../lib/status";
  import { when } from "../lib/text/format";
  import Missing from "../session/Missing.svelte";
  import Diff from "./Diff.svelte";
  import Evidence from "./Evidence.svelte";
  import { Explained } from "./explained.svelte";
  import PageBar from "./PageBar.svelte";
  import PageBody from "./PageBody.svelte";
  import Standing from "./Standing.svelte";

  let { id }: { id: string } = $props();
  const explained = new Explained(() => id);
  const { value: explanation, task, session } = $derived(explained);
  const tab = $derived(view.query.has("diff") ? "diff" : "evidence");
  const tabs = $derived([
    { id: "evidence", label: "Evidence" },
    { id: "diff", label: "Diff", count: task?.stale ? undefined : task?.verification?.changed.length },
  ]);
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
    {#snippet standing()}<Standing {task} {session} />{/snippet}
    {#if tab === "diff"}
      <Diff id={task.id} occasion={explained.occasion} />
    {:else}
      <Evidence {task} {explanation} />
    {/if}
  </PageBody>
{/if}
