<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { fromHome } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Splash from "../ui/Splash.svelte";
  import DrawerButton from "./DrawerButton.svelte";
  import FolderField from "./FolderField.svelte";
  import { openProject } from "./projects";

  let { projectId }: { projectId: string | null } = $props();
  const project = $derived(deck.projects.get(projectId ?? ""));
  const adding = new Action();
  let folder = $state("");

  function add(event: SubmitEvent) {
    event.preventDefault();
    void adding.run(() => openProject(folder));
  }
</script>

<svelte:head><title>{project ? `${project.name} · ` : ""}Splashdeck</title></svelte:head>

<div class="row bar narrow-only"><DrawerButton /></div>
{#if deck.projects.size === 0}
  <Splash title="Add your first project" lead="A project is a folder for agents to work in, usually a git repository.">
    <form class="row" onsubmit={add}>
      <div class="grow"><FolderField bind:value={folder} /></div>
      <button class="button primary" disabled={adding.busy || !deck.online}>Add project</button>
    </form>
    <ProblemBox problem={adding.problem} />
  </Splash>
{:else}
  <Splash
    title={project?.name ?? "Start a session"}
    lead={project ? fromHome(deck.server?.home, project.folder) : "Or pick up an earlier one from the sidebar."}
  >
    <ol>
      <li><strong>Ask</strong> an agent for a change, and watch it work.</li>
      <li><strong>Verify</strong> the result with your own checks.</li>
      <li><strong>Apply</strong> exactly what passed to your branch.</li>
    </ol>
    <div>
      <button
        class="button primary"
        disabled={!deck.online}
        onclick={() => (view.dialog = { name: "session", project: projectId })}
      >
        <Plus /> New session
      </button>
    </div>
  </Splash>
{/if}

<style>
  form {
    align-items: end;
  }
  form button {
    min-height: 2rem;
  }
  ol {
    padding: 0.875rem 0 0 1.25rem;
    border-top: var(--border);
    color: var(--ink-soft);
    line-height: 1.9;
    font-variant-numeric: tabular-nums;
  }
  strong {
    color: var(--ink);
  }
</style>
