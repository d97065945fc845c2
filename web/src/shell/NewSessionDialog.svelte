<script lang="ts">
  import { untrack } from "svelte";
  import type { AgentReport } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { connectAgent } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { fromHome } from "../lib/text/format";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import AgentList from "./AgentList.svelte";
  import ChoiceRow from "./ChoiceRow.svelte";
  import FolderField from "./FolderField.svelte";

  let { preselected }: { preselected: string | null } = $props();

  const action = new Action();
  const agents = new Latest<AgentReport[]>();
  let projectId = $state(
    untrack(() => [preselected ?? "", ...deck.projects.keys()].find((id) => deck.projects.has(id)) ?? ""),
  );
  let folder = $state("");
  let picked = $state<string>();
  let wantsWorktree = $state(true);

  const project = $derived(deck.projects.get(projectId));
  // Whether a typed folder is in git is for the core to say.
  const canWorktree = $derived(!project || project.repository !== null);
  const worktree = $derived(wantsWorktree && canWorktree);
  const usable = $derived(agents.value?.filter(({ source }) => source !== "missing") ?? []);
  const agent = $derived(
    picked ?? (usable.find((one) => one.default) ?? usable.find((one) => one.source === "installed"))?.id,
  );

  $effect(() => {
    if (deck.online) void agents.load(deck.call("agents/list", {}));
  });

  async function create() {
    const { id } = await deck.call("sessions/create", { folder: project?.folder ?? folder.trim(), agent, worktree });
    view.go(`/sessions/${id}`);
    void connectAgent(id);
  }
</script>

<Dialog
  title="New session"
  verb="Start session"
  {action}
  ready={agent !== undefined}
  onsubmit={create}
  onclose={() => (view.dialog = null)}
>
  {#if deck.projects.size}
    <label class="stack">
      <span class="label">Project</span>
      <select class="field" bind:value={projectId}>
        {#each deck.projects.values() as { id, name, folder } (id)}
          <option value={id}>{name} — {fromHome(deck.server?.home, folder)}</option>
        {/each}
        <option value="">Another folder…</option>
      </select>
    </label>
  {/if}
  {#if !project}<FolderField bind:value={folder} />{/if}
  <fieldset>
    <legend class="label">Agent</legend>
    {#if agents.value}
      <AgentList agents={agents.value} bind:chosen={() => agent, (id) => (picked = id)} />
    {:else if agents.loading}
      <p class="faint">Looking for agents…</p>
    {/if}
    <ProblemBox problem={agents.problem} />
  </fieldset>
  <fieldset>
    <legend class="label">Where it works</legend>
    <div class="frame">
      <ChoiceRow
        group="place"
        label="In a worktree"
        checked={worktree}
        disabled={!canWorktree}
        onchange={() => (wantsWorktree = true)}
      >
        {canWorktree
          ? "On a branch of its own. Its edits reach your folder when you apply them."
          : "Needs a git repository."}
      </ChoiceRow>
      <ChoiceRow group="place" label="In place" checked={!worktree} onchange={() => (wantsWorktree = false)}>
        It edits the files in your folder directly.
      </ChoiceRow>
    </div>
  </fieldset>
</Dialog>

<style>
  fieldset {
    min-width: 0;
    padding: 0;
    border: 0;
  }
  legend {
    margin-bottom: 0.5rem;
  }
</style>
