<!-- @component An agent's skills, commands, MCP servers and other extensions, as its own files declare them. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { commandLine } from "../agents/standing";
  import type { AgentReport, Extension, Extensions } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { fromHome } from "../lib/text/format";
  import ExtensionsTrust from "../session/ExtensionsTrust.svelte";
  import { outline } from "../shell/outline.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import Visible from "../ui/Visible.svelte";
  import Part from "./Part.svelte";

  type Kind = Extension["kind"];
  const KINDS: Record<Kind, string> = {
    skill: "Skills",
    command: "Commands",
    server: "MCP servers",
    hook: "Hooks",
    specialist: "Specialists",
    plugin: "Plugins",
  };
  const USUAL: Kind[] = ["skill", "command", "server"];

  let { agent }: { agent: AgentReport } = $props();
  const uid = $props.id();
  const answer = new Latest<Extensions>();
  const id = $derived(agent.id);
  const { query } = $derived(view);
  const project = $derived(query.get("project") || null);
  const kinds = $derived([...new Set([...USUAL, ...(answer.value?.kinds ?? [])])]);
  const isOurs = $derived(kinds.includes("specialist"));
  const folder = $derived(deck.projects.get(project ?? "")?.folder ?? "");
  const kind = $derived(kinds.find((one) => one === query.get("kind")) ?? "skill");
  const of = (one: Kind) => answer.value?.found.filter((found) => found.kind === one) ?? [];
  const tabs = $derived(kinds.map((one) => ({ id: one, label: KINDS[one], count: of(one).length })));
  const short = (path: string) => fromHome(deck.home, path);

  const load = () => answer.load(deck.call("agents/extensions", { id, project }));
  $effect(() => {
    if (deck.online) void load();
  });

  function choose(name: string, value: string) {
    view.replace(`${view.path}?${new URLSearchParams({ ...Object.fromEntries(query), [name]: value })}`);
  }
</script>

<Part title={isOurs ? "Extensions" : "Skills, commands and MCP servers"}>
  {#if answer.value?.kinds.length === 0}
    <p class="faint">Splashdeck does not know where {agent.name} keeps these.</p>
  {:else}
    <div class="row choices">
      <Tabs label="Kind" {tabs} selected={kind} controls={uid} onselect={(one) => choose("kind", one)} />
      <div class="row project">
        <select
          class="field"
          aria-label="Project"
          value={project ?? ""}
          onchange={(event) => choose("project", event.currentTarget.value)}
        >
          <option value="">Your own only</option>
          {#each outline.groups as { project } (project.id)}<option value={project.id}>
              With {project.name}
            </option>{/each}
        </select>
        <button
          class="button quiet icon"
          aria-label="Read again"
          title="Read again"
          disabled={!deck.online}
          onclick={load}
        >
          <RefreshCw />
        </button>
      </div>
    </div>
    <ProblemBox problem={answer.problem} />
    <div id={uid} role="tabpanel" aria-label={KINDS[kind]}>
      <ul class="plain-list frame ruled" hidden={!answer.value}>
        {#each of(kind) as found, index (index)}
          <li>
            <div class="row">
              <strong class="truncate"><Visible text={(kind === "command" ? "/" : "") + found.name} oneLine /></strong>
              {#if found.scope === "project"}<span class="badge" data-tone="busy">Project</span>{/if}
              {#if found.scope === "built-in"}<span class="badge" data-tone="plain">Built in</span>{/if}
              {#if found.trusted === false}<span class="badge" data-tone="warn">Not trusted</span>
              {:else if !found.enabled}<span class="badge" data-tone="plain">Off</span>{/if}
            </div>
            {#if found.description}<p class={{ mono: kind === "hook" }}>{found.description}</p>{/if}
            {#if found.target.length}<p class="mono"><Visible text={commandLine(found.target)} /></p>{/if}
            {#if found.variables.length}<p class="note">Sets {found.variables.join(", ")} (values not shown)</p>{/if}
            {#if found.fault}<p data-tone="warn"><span class="toned">{found.fault}</span></p>{/if}
            {#if found.scope !== "built-in"}<p class="note"><Visible text={short(found.file)} oneLine /></p>{/if}
          </li>
        {:else}
          <li class="faint">
            {answer.value?.kinds.includes(kind)
              ? "None found."
              : `Splashdeck knows of no files in which ${agent.name} keeps these.`}
          </li>
        {/each}
      </ul>
    </div>
    <ExtensionsTrust {folder} agents={[id]} ontrusted={load} />
    {#each answer.value?.problems ?? [] as problem, index (index)}<ProblemBox
        {problem}
        tone="warn"
        live={false}
      />{/each}
    <details class="note">
      <summary>Where Splashdeck looked</summary>
      <p hidden={isOurs}>
        It only reads these. What the agent has built in, or gets from plugins, is not listed. An agent may pass over a
        project's files until it trusts the project.
      </p>
      {#each answer.value?.places ?? [] as place (place)}<p class="mono">{short(place)}</p>{/each}
    </details>
  {/if}
</Part>

<style>
  .choices {
    flex-wrap: wrap;
    justify-content: space-between;
  }
  .project {
    gap: 0.25rem;
    max-width: 16rem;
  }
  select {
    padding-block: 0;
  }
  li {
    padding: 0.5rem 0.75rem;
  }
  p {
    overflow-wrap: anywhere;
    &:not(.note) {
      color: var(--ink-soft);
    }
  }
  summary {
    width: fit-content;
    padding-block: 0.25rem;
    cursor: pointer;
  }
</style>
