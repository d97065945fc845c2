<!-- @component Each agent's verified record, and the order in which they would get a task. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { untrack } from "svelte";
  import type { AgentRecord, InForce, Route } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { isRunning } from "../lib/status";
  import PageHeader from "../shell/PageHeader.svelte";
  import ProjectFilter from "../shell/ProjectFilter.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import AgentCard from "./AgentCard.svelte";

  const route = new Latest<Route>();
  const records = new Latest<AgentRecord[]>();
  const policy = new Latest<InForce>();
  const project = $derived(deck.projects.get(view.query.get("project") ?? ""));
  const folder = $derived(project?.folder ?? null);
  const considered = $derived(route.value?.considered ?? []);
  const unranked = $derived(records.value?.filter(({ agent }) => !considered.some(is(agent))) ?? []);
  const recordOf = (id: string) => records.value?.find(({ agent }) => agent === id);
  const is = (agent: string) => (each: Route["considered"][number]) => each.profile.agent === agent;

  const readRecords = () => records.follow(() => deck.call("routing/records", {}));
  function ask() {
    void readRecords();
    void policy.load(deck.call("routing/policy", { folder }));
    void route.load(deck.call("routing/route", { folder }));
  }

  $effect(() => {
    void folder;
    if (!deck.online) return;
    untrack(ask);
    // The ranking starts each agent, so only the records follow the tasks.
    return deck.listen((event) => void (event.type === "task" && !isRunning(event.task) && readRecords()));
  });
</script>

<PageHeader title="Agents">
  {#if deck.listed.length}
    <ProjectFilter label="Rank for" project={project?.id ?? ""} />
  {/if}
  <Act off={route.loading} onclick={ask}><RotateCw /> Check again</Act>
</PageHeader>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="page" tabindex="0" role="region" aria-label="Records and ranking">
  <div class="column stack">
    <p class="faint" role="status">
      {#if route.loading}
        Asking each agent about its account and quota…
      {:else if route.value}
        {considered[0]?.eligible ? "Ranked by your own verified results, and by quota" : "No worker is eligible"}, as of
        {new Date(route.value.at).toLocaleTimeString([], { timeStyle: "short" })}.
        {#if policy.value?.default_agent}
          A task that names no agent goes to your default, {policy.value.default_agent}, so only delegation follows this
          order.
        {/if}
      {/if}
    </p>
    {#if deck.online}<ProblemBox problem={route.problem ?? records.problem} />{/if}
    {#each policy.value?.unheeded ?? [] as text (text)}<p class="toned verbatim" data-tone="warn">{text}</p>{/each}
    {#each considered as each, index (each.profile.agent)}
      {const { agent, name } = $derived(each.profile)}
      <AgentCard {agent} {name} considered={each} place={index + 1} record={recordOf(agent)} />
    {/each}
    {#each unranked as record (record.agent)}<AgentCard agent={record.agent} name={record.name} {record} />{/each}
    {#if route.value && !considered.length}
      <p>No agent is installed. <a href="{HERE}/settings/agents">See how to get one.</a></p>
    {/if}
  </div>
</div>

<style>
  .page {
    outline-offset: -2px;
  }
  .column {
    --column-width: 56rem;
    gap: 0.75rem;
    padding-block: 1.25rem 3rem;
  }
</style>
