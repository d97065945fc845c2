<!-- @component Each agent's standing on this machine, with the command that takes it a step further. -->
<script lang="ts">
  import type { AgentReport } from "../lib/api/types";
  import { HOST } from "../lib/state/host";
  import LazyGuide, { needsProvider } from "../providers/LazyGuide.svelte";
  import CopyButton from "../ui/CopyButton.svelte";
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";

  let { agents, onchange }: { agents: AgentReport[]; onchange: () => void } = $props();
  const where = HOST && ` on ${HOST}`;
  let guiding = $state(false);
  const ours = $derived(agents.filter(({ id }) => id === "builtin"));
  const first = $derived(
    agents.filter((agent) => !ours.includes(agent) && (agent.source === "installed" || agent.signed_in)),
  );
  // With none at hand, the catalogue's first choices are the ones to suggest.
  const shown = $derived([...(first.length ? first : agents.slice(0, 2)), ...ours]);
  const others = $derived(agents.filter((agent) => !shown.includes(agent)));

  function facts({ source, handshake, signed_in, billing, plan, problem }: AgentReport): [string, string][] {
    if (needsProvider(problem)) return [["Needs a model", "warn"]];
    const found: [string, string][] = [];
    if (source === "installed") found.push(["Installed", "good"]);
    else found.push([source === "npx" ? "Fetched on first use" : "Not installed", "plain"]);
    if (handshake !== null) found.push(handshake ? ["Answers", "good"] : ["Does not answer", "bad"]);
    if (signed_in !== null) found.push(signed_in ? ["Signed in", "good"] : ["Signed out", "warn"]);
    else if (handshake) found.push(["Sign-in unknown", "plain"]);
    if (plan || billing === "api_key") found.push([plan ?? "API key", "plain"]);
    return found;
  }
</script>

{#snippet list(some: AgentReport[])}
  <ul class="frame ruled plain-list">
    {#each some as agent (agent.id)}
      {const { problem } = $derived(agent)}
      {const command = $derived(problem?.hint.match(/^(?:Run|Try it by itself): (.+)$/)?.[1])}
      <li class="stack">
        <div class="row facts">
          <strong class="grow">{agent.name} <span class="note">{agent.version}</span></strong>
          <span class="row facts">
            {#each facts(agent) as [fact, tone] (fact)}<span class="badge" data-tone={tone}>{fact}</span>{/each}
          </span>
        </div>
        {#if needsProvider(problem)}
          <div class="row facts">
            <p class="note grow">It works with an API key of yours, or with a local model.</p>
            <button class="button" onclick={() => (guiding = true)}>Choose a model…</button>
          </div>
        {:else if problem}
          {const explains = $derived(agent.source !== "missing" && agent.signed_in !== false)}
          {#if explains}<p class="note verbatim"><Ticked text={problem.message} /></p>{/if}
          <p class="note verbatim">
            {#if !command}
              <Ticked hint text={problem.hint} />
            {:else}
              To {explains ? "go on" : agent.source === "missing" ? "install it" : "sign in"}, run this in a terminal{where},
              then check again:
            {/if}
          </p>
          {#if command}
            <div class="row command">
              <code class="grow verbatim">{command}</code>
              <CopyButton text={command} label="Copy the command for {agent.name}" />
            </div>
          {/if}
          {#if explains && problem.detail}<Output text={problem.detail} fromEnd />{/if}
        {/if}
      </li>
    {/each}
  </ul>
{/snippet}

{@render list(shown)}
{#if others.length}
  <details>
    <summary class="note">{others.length} more agents that Splashdeck can use</summary>
    {@render list(others)}
  </details>
{/if}
{#if guiding}<LazyGuide onclose={() => ((guiding = false), onchange())} />{/if}

<style>
  ul {
    --output-height: 6rem;
  }
  li {
    gap: 0.375rem;
    padding: 0.5rem 0.75rem;
  }
  .facts {
    flex-wrap: wrap;
    gap: 0.25rem 0.375rem;
  }
  strong {
    flex-basis: 6rem;
    font-weight: 550;
  }
  p {
    white-space: normal;
  }
  .command {
    padding: 0.125rem 0 0.125rem 0.625rem;
    border-radius: var(--radius);
    background: var(--well);
  }
  summary {
    padding-block: 0.25rem;
    cursor: pointer;
  }
</style>
