<!-- @component All the agents, or the one that the address names. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { bySource, commandLine, STANDINGS } from "../agents/standing";
  import type { AgentReport } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import ArgumentsEditor from "./ArgumentsEditor.svelte";
  import ConnectionTest from "./ConnectionTest.svelte";
  import ExtensionList from "./ExtensionList.svelte";
  import Part from "./Part.svelte";

  const reports = new Latest<AgentReport[]>();
  const id = $derived(view.query.get("agent"));
  const agent = $derived(reports.value?.find((report) => report.id === id));
  const sorted = $derived(reports.value?.toSorted(bySource) ?? []);

  const load = () => reports.load(deck.call("agents/list", {}));
  $effect(() => {
    if (deck.online) void load();
  });

  function update(report: AgentReport) {
    reports.value = reports.value?.map((old) => (old.id === report.id ? report : old)) ?? null;
  }

  /** The link that led here is gone from the page. */
  function takeFocus(link: HTMLElement) {
    if (document.activeElement === document.body) link.focus();
  }
</script>

{#if agent}
  {#key agent.id}
    <div class="stack">
      <a class="row link back" href="{HERE}/settings/agents" {@attach takeFocus}><ChevronLeft /> All agents</a>
      <ConnectionTest {agent} onreport={update} />
    </div>
    {#if agent.takes_arguments}<ArgumentsEditor {agent} onsaved={update} />{/if}
    <ExtensionList {agent} />
  {/key}
{:else}
  <Part title="Agents" lead="As found on the server. Add your own under `[agents.ID]` in config.toml.">
    <ProblemBox problem={reports.problem}>
      <button class="button" disabled={!deck.online} onclick={load}>Try again</button>
    </ProblemBox>
    {#if id && reports.value}<p class="toned" data-tone="warn">There is no agent “{id}”.</p>{/if}
    <ul class="plain-list frame ruled" hidden={!reports.value}>
      {#each sorted as report (report.id)}
        <li>
          <a class="row agent" href="{HERE}/settings/agents?agent={report.id}">
            <strong class="truncate">{report.name}</strong>
            {#if report.default}<span class="note">Default</span>{/if}
            <code class="faint truncate grow wide-only">{commandLine([report.program, ...report.arguments])}</code>
            <span class="badge" data-tone={STANDINGS[report.source].tone}>{STANDINGS[report.source].label}</span>
            <ChevronRight class="faint" />
          </a>
        </li>
      {/each}
    </ul>
  </Part>
{/if}

<style>
  .back {
    gap: 0.125rem;
    width: fit-content;
    min-height: var(--control-height);
    margin: -0.5rem 0 -0.25rem -0.25rem;
  }
  .agent {
    min-height: calc(var(--row-height) + 0.375rem);
    padding: 0 0.5rem 0 0.75rem;
    color: inherit;
    outline-offset: -2px;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
  }
  strong {
    font-weight: 500;
  }
  .badge {
    margin-left: auto;
  }
</style>
