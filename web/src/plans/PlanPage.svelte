<!-- @component One plan, from its first draft to its landing. -->
<script lang="ts">
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import { problem } from "../lib/api/problems";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { planTitle } from "../lib/status";
  import { money, when } from "../lib/text/format";
  import Missing from "../session/Missing.svelte";
  import { outline } from "../shell/outline.svelte";
  import Diff from "../tasks/Diff.svelte";
  import Evidence from "../tasks/Evidence.svelte";
  import { Explained } from "../tasks/explained.svelte";
  import PageBar from "../tasks/PageBar.svelte";
  import PageBody from "../tasks/PageBody.svelte";
  import Standing from "../tasks/Standing.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Critique from "./Critique.svelte";
  import Document from "./Document.svelte";
  import Editing from "./Editing.svelte";
  import { editOf } from "./files";
  import Graph from "./Graph.svelte";
  import Review from "./Review.svelte";
  import Revisions from "./Revisions.svelte";

  let { id }: { id: string } = $props();
  const { plan } = $derived(outline);
  const revision = $derived(plan?.revisions.at(-1));
  const explained = new Explained(() => (plan?.terms ? (plan.successor ?? plan.id) : undefined));
  const { value: explanation, task, session } = $derived(explained);
  const tabs = $derived.by(() => {
    if (!plan || !revision) return [];
    const own = [
      { id: "plan", label: "Plan" },
      { id: "revisions", label: "Revisions", count: revision.number },
      { id: "json", label: plan.terms ? "JSON" : "Edit", count: editOf(plan.id).value ? "not stored" : undefined },
    ];
    const graph = { id: "graph", label: "Graph" };
    if (!plan.terms) return own.toSpliced(1, 0, graph);
    const diff = { id: "diff", label: "Diff", count: task?.stale ? undefined : task?.verification?.changed.length };
    return [graph, { id: "evidence", label: "Evidence" }, diff, ...own];
  });
  const tab = $derived((tabs.find(({ id }) => view.query.has(id)) ?? tabs[0])?.id ?? "");
  const conversation = $derived(plan?.design);
  const show = (chosen: string) => view.replace(`${view.path}?${chosen}`);

  $effect(() => {
    if (deck.online && conversation) void deck.hold([conversation]);
  });

  /** An id that the daemon does not know either. An older plan is not at hand until it is asked for. */
  let unknown = $state<string>();
  $effect(() => {
    if (plan || !deck.online) return;
    const wanted = id;
    deck.call("plans/get", { id: wanted }).then(
      (found) => deck.hold([], { plan: found.id }),
      () => deck.online && (unknown = wanted),
    );
  });
</script>

<svelte:window onfocus={explained.lookAgain} />

{#if plan}
  <PageBar title={planTitle(plan)}>
    {#snippet facts()}
      Plan · {deck.projects.get(plan.project)?.name} · {when(plan.created)} ·
      {#if plan.spent.cost}{money(plan.spent.cost, plan.spent.currency)} ·{/if}
      <code>{plan.id}</code>
    {/snippet}
    {#if conversation}
      <a class="button quiet" href="{HERE}/sessions/{conversation}" aria-label="Design conversation">
        <MessageSquare /> <span class="wide-only">Design conversation</span>
      </a>
    {/if}
  </PageBar>
  <PageBody label={plan.terms ? "Verification" : "Approval"} noun="plan" {tabs} {tab} onselect={show}>
    {#snippet standing()}
      {#if !plan.terms}
        <Review {plan} onedit={() => show("json")} />
      {:else if task && session}
        <Standing {task} {session}>
          {#if plan.successor}
            <p>
              This is the verdict of <a href="{HERE}/tasks/{plan.successor}">other checks</a>, which its work was given
              later.
            </p>
          {/if}
        </Standing>
      {:else}
        <ProblemBox problem={explained.problem} />
      {/if}
    {/snippet}
    {#if tab === "graph"}
      <Graph {plan} />
    {:else if tab === "plan" && revision}
      <div class="reading">
        <Critique {revision} awaited={plan.state === "critiquing"} />
        <Document blueprint={revision.blueprint} />
      </div>
    {:else if tab === "revisions"}
      <Revisions {plan} />
    {:else if tab === "json"}
      <Editing {plan} onstored={() => show("revisions")} />
    {:else if task && explanation}
      {#if tab === "diff"}<Diff id={task.id} occasion="{explained.occasion} {task.progress?.text}" />
      {:else}<Evidence {task} {explanation} />{/if}
    {/if}
  </PageBody>
{:else if unknown === id}
  <Missing problem={problem(`There is no plan ${id}.`, "It may have been deleted with its session.")} />
{/if}

<style>
  .reading {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 1.5rem 2.5rem;
    @container (width >= 52rem) {
      grid-template-columns: minmax(0, 1fr) 21rem;
      > :global(:first-child) {
        order: 1;
      }
    }
  }
</style>
