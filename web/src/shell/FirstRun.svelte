<!-- @component The three steps to a first session. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import Plus from "@lucide/svelte/icons/plus";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { untrack } from "svelte";
  import type { AgentReport } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { fromHome } from "../lib/text/format";
  import Logo from "../ui/Logo.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import AgentCheck from "./AgentCheck.svelte";
  import FolderField from "./FolderField.svelte";
  import { fullPath } from "./folders";
  import RemoveProject from "./RemoveProject.svelte";

  let { projectId }: { projectId: string | null } = $props();
  const [checking, adding] = [new Action(), new Action()];
  let agents = $state.raw<AgentReport[]>();
  let folder = $state("");

  const project = $derived(deck.listed.find(({ id }) => id === projectId) ?? deck.listed.at(-1));
  const ready = $derived(agents?.some((agent) => !agent.problem && (agent.handshake || agent.signed_in)) ?? false);

  function check() {
    void checking.run(async () => {
      // Starting each agent takes a while, and the list need not wait for that.
      agents ??= await deck.call("agents/list", {});
      agents = await deck.call("agents/list", { probe: true });
    });
  }

  $effect(() => {
    if (deck.online) untrack(check);
  });

  function add(event: SubmitEvent) {
    event.preventDefault();
    // Going to its page would close a dialog that the user has opened by the time of the answer.
    void adding.run(() => deck.call("projects/add", { folder: fullPath(folder) }));
  }
</script>

{#snippet heading(number: number, title: string, done: boolean)}
  <span class="row number" data-tone={done ? "good" : "plain"}>
    {#if done}<Check /><span class="unseen">Done</span>{:else}{number}{/if}
  </span>
  <h2 class="grow">{title}</h2>
{/snippet}

<header class="stack">
  <Logo size={32} />
  <h1>Welcome to Splashdeck</h1>
  <p>Ask an agent for a change, verify it with your own checks, and land exactly what passed.</p>
</header>

<section class="stack" aria-label="Agents">
  <div class="row">
    {@render heading(1, "Get an agent ready", ready)}
    <button class="button quiet" disabled={!deck.online} aria-disabled={checking.busy} onclick={check}>
      {#if checking.busy}<LoaderCircle class="spin" /> Checking…{:else}<RefreshCw /> Check again{/if}
    </button>
  </div>
  {#if agents}<AgentCheck {agents} onchange={check} />{/if}
  <ProblemBox problem={checking.problem} />
</section>

<section class="stack">
  <div class="row">{@render heading(2, "Add your first project", project !== undefined)}</div>
  {#if project}
    <p class="verbatim"><strong>{project.name}</strong> at {fromHome(deck.home, project.folder)}</p>
    <div><RemoveProject {project} /></div>
  {:else}
    <form class="stack" onsubmit={add}>
      <p>A project is a folder for agents to work in, usually a git repository.</p>
      <FolderField bind:value={folder} />
      <ProblemBox problem={adding.problem} />
      <div><button class="button primary" disabled={adding.busy || !deck.online}>Add this folder</button></div>
    </form>
  {/if}
</section>

<section class="stack">
  <div class="row">{@render heading(3, "Start a session", false)}</div>
  <p>A session is one agent at work in your project, by default in a worktree of its own.</p>
  {#if project}
    <div>
      <button
        class="button primary"
        disabled={!deck.online}
        onclick={() => (view.dialog = { name: "session", project: project.id })}
        {@attach (button) => void (document.activeElement?.matches("body, main") && button.focus())}
      >
        <Plus /> New session
      </button>
    </div>
  {/if}
</section>

<style>
  h1 {
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
  h2 {
    font-size: var(--text-body);
  }
  p {
    color: var(--ink-soft);
  }
  strong {
    color: var(--ink);
    font-weight: 550;
  }
  .number {
    position: relative;
    flex: none;
    justify-content: center;
    width: 1.375rem;
    height: 1.375rem;
    border: 1px solid var(--tone-line);
    border-radius: 50%;
    background: var(--tone-wash);
    color: var(--tone);
    font-size: var(--text-small);
    font-weight: 600;
  }
</style>
