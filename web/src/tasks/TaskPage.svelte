<!-- @component One task: its verdict, what can be done about it, and the evidence or the diff. -->
<script lang="ts">
  import Flag from "@lucide/svelte/icons/flag";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Play from "@lucide/svelte/icons/play";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { untrack } from "svelte";
  import { FileWatch } from "../files/watch.svelte";
  import type { Explanation } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { isRunning } from "../lib/status";
  import { when } from "../lib/text/format";
  import Missing from "../session/Missing.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import Actions from "./Actions.svelte";
  import Diff from "./Diff.svelte";
  import Evidence from "./Evidence.svelte";
  import { linesOf } from "./lines";
  import LinesField from "./LinesField.svelte";
  import PageBar from "./PageBar.svelte";
  import Verdict from "./Verdict.svelte";

  let { id }: { id: string } = $props();
  const panel = $props.id();
  const explained = new Latest<Explanation | null>();
  const action = new Action();
  const files = new FileWatch();
  const explanation = $derived(explained.value);
  const task = $derived(deck.tasks.get(explanation?.task.id ?? ""));
  const session = $derived(deck.sessions.get(task?.session ?? ""));
  const later = $derived(task && session && !task.landing && session.task !== task.id ? session.task : null);
  const idle = $derived(Boolean(task && !(isRunning(task) || task.queued || task.landing || later || action.busy)));
  const tab = $derived(new URLSearchParams(view.search).has("diff") ? "diff" : "evidence");
  const tabs = $derived([
    { id: "evidence", label: "Evidence" },
    { id: "diff", label: "Diff", count: task?.stale ? undefined : task?.verification?.changed.length },
  ]);
  /** The session whose next edit would make the verdict stale, or change the diff. */
  const watched = $derived(deck.online && !task?.landing && !session?.archived ? session?.id : undefined);

  const lacksChecks = $derived(task?.contract.checks.length === 0 && task.contract.hidden.length === 0);
  let typed = $state<string>();
  const checks = $derived(typed ?? task?.contract.withheld.join("\n") ?? "");
  const ready = $derived(idle && (!lacksChecks || checks.trim() !== ""));

  async function explain() {
    try {
      const answer = await deck.call("tasks/explain", { id: explanation?.task.id ?? id });
      if (!deck.tasks.has(answer.task.id)) await deck.hold([answer.task.session]);
      return answer;
    } catch (error) {
      // A lost connection has a banner of its own.
      if (deck.online) throw error;
      return explanation;
    }
  }

  $effect(() => {
    void [task, isRunning(task) || files.revision];
    if (deck.online) untrack(() => void explained.follow(explain));
  });
  $effect(() => {
    const session = watched;
    if (session) return untrack(() => files.start(session));
  });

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

<svelte:window onfocus={() => files.revision++} />

{#if explained.problem}
  <Missing problem={explained.problem} />
{:else if explanation && task && session}
  <PageBar title={task.title}>
    {#snippet facts()}
      {deck.projects.get(session.project)?.name} · {session.agent_name} · {when(task.created)} · <code>{task.id}</code>
    {/snippet}
    {#if task.race}
      <a class="button quiet" href="/races/{task.race}" aria-label="Race">
        <Flag /> <span class="wide-only">Race</span>
      </a>
    {/if}
    <a class="button quiet" href="/sessions/{session.id}" aria-label="Conversation">
      <MessageSquare /> <span class="wide-only">Conversation</span>
    </a>
  </PageBar>
  <div class="scroll">
    <div class="column stack">
      <section class="stack frame standing" aria-label="Verification">
        <Verdict {task} />
        {#if later}<p>This work has since been given <a href="/tasks/{later}">other checks</a>.</p>{/if}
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
      </section>
      <div class="tabs">
        <Tabs
          label="Views of the task"
          {tabs}
          selected={tab}
          controls={panel}
          onselect={(chosen) => view.replace(view.path + (chosen === "diff" ? "?diff" : ""))}
        />
      </div>
      <div id={panel} role="tabpanel" aria-label={tab === "diff" ? "Diff" : "Evidence"}>
        {#if tab === "diff"}
          <Diff id={task.id} occasion="{task.state} {task.verification?.tree} {files.revision}" />
        {:else}
          <Evidence {task} {explanation} />
        {/if}
      </div>
    </div>
  </div>
{/if}

<style>
  .scroll {
    position: relative;
    flex: 1;
    overflow-y: auto;
    container-type: inline-size;
  }
  .column {
    --column-width: 68rem;
    gap: 1rem;
    padding-block: 1.25rem 3rem;
  }
  .standing {
    gap: 0.625rem;
    padding: 0.875rem 1rem;
    border-radius: var(--radius-large);
    background: var(--sunken);
    font-size: var(--text-body);
    :global(.button) {
      font-size: var(--text-ui);
    }
  }
  .tabs {
    display: flex;
    height: 2.25rem;
    border-bottom: var(--border);
  }
</style>
