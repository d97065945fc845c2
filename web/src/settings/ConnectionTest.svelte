<!-- @component How an agent is started, and whether it answers. -->
<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { commandLine, STANDINGS } from "../agents/standing";
  import type { AgentReport } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import CopyButton from "../ui/CopyButton.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import Part from "./Part.svelte";

  let { agent, onreport }: { agent: AgentReport; onreport: (report: AgentReport) => void } = $props();
  const testing = new Action();
  const fetches = $derived(agent.source === "npx");
  const VERBS = { installed: "Test the connection", npx: "Download and test", missing: "Look again" };

  // Looking again must not download what has only now become available.
  const test = () =>
    testing.run(async () => {
      const probe = agent.source !== "missing";
      (await deck.call("agents/list", { probe, only: [agent.id] })).forEach(onreport);
    });
</script>

<Part title={agent.name}>
  {#snippet aside()}
    <span class="badge" data-tone={STANDINGS[agent.source].tone}>{STANDINGS[agent.source].label}</span>
  {/snippet}
  <div class="row frame command">
    <code class="grow verbatim"><Visible text={commandLine(agent.command)} /></code>
    <CopyButton text={commandLine(agent.command)} label="Copy the command" />
  </div>
  {#if !agent.asks}<p class="toned" data-tone="warn">It never asks before it edits files or runs commands.</p>{/if}
  <div class="row test">
    <button class="button" disabled={!deck.online} aria-disabled={testing.busy} onclick={test}>
      {VERBS[agent.source]}
    </button>
    <div class="grow" role="status">
      {#if testing.busy}
        <span class="row faint"><LoaderCircle class="spin" />{fetches ? "Downloading and starting…" : "Trying…"}</span>
      {:else if agent.handshake}
        <span class="row toned" data-tone="good">
          <CircleCheck />
          It answers.{agent.version ? ` Version ${agent.version}.` : ""}
          {#if agent.signed_in}Signed in.{:else if agent.signed_in === null}It does not say if it is signed in.{/if}
        </span>
      {:else if fetches}
        <span class="faint">npx downloads <code>{agent.package}</code> from npm and runs it. No prompt is sent.</span>
      {:else if agent.source === "installed"}
        <span class="faint">Starts the agent and shakes hands. No prompt is sent.</span>
      {/if}
    </div>
  </div>
  {#if !testing.busy}
    <ProblemBox problem={testing.problem ?? agent.problem} tone={agent.handshake === false ? "bad" : "warn"} />
  {/if}
</Part>

<style>
  .command {
    align-items: start;
    padding: 0.125rem 0.125rem 0.125rem 0.75rem;
    background: var(--well);
    code {
      align-self: center;
      padding-block: 0.25rem;
    }
  }
  .test {
    flex-wrap: wrap;
    gap: 0.5rem 0.75rem;
    .grow {
      min-width: 15rem;
      overflow-wrap: anywhere;
    }
  }
</style>
