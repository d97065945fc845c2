<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { untrack } from "svelte";
  import type { AgentReport, WorkOn } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { Agents } from "../lib/state/agents.svelte";
  import { connectAgent } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import { ofHost } from "../lib/state/host";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { itemLabel } from "../lib/status";
  import LazyGuide from "../providers/LazyGuide.svelte";
  import ExtensionsTrust from "../session/ExtensionsTrust.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import AgentList from "./AgentList.svelte";
  import BaseField from "./BaseField.svelte";
  import BasePicker from "./BasePicker.svelte";
  import ChoiceRow from "./ChoiceRow.svelte";
  import ProjectField from "./ProjectField.svelte";
  import { Start } from "./start.svelte";

  interface Props {
    preselected: string | null;
    design: boolean;
    /** An issue or a pull request, for which the project is settled. */
    work?: { on: WorkOn; request: string };
  }

  let { preselected, design, work }: Props = $props();
  const pull = $derived(work?.on.pull);

  const action = new Action();
  const agents = new Agents();
  const last = new Stored(ofHost("new-session"), { project: "", agent: "", worktree: true });
  const start = untrack(() => new Start(preselected, last.value.project));
  let picked = $state<string>();
  let wantsWorktree = $state(last.value.worktree);
  let guiding = $state(false);

  const { project, folder, place, base } = $derived(start);
  // Whether a typed folder is in git is for the core to say.
  const canWorktree = $derived(!project || project.repository !== null);
  const designs = $derived(design && canWorktree);
  const worktree = $derived((wantsWorktree || design || Boolean(pull)) && canWorktree);
  const { usable } = $derived(agents);
  const agent = $derived(picked ?? (agents.value ? preferred(usable) : last.value.agent || undefined));
  const ready = $derived(agent !== undefined || !agents.value);

  function preferred(among: AgentReport[]): string | undefined {
    const remembered = among.find(({ id }) => id === last.value.agent);
    return (remembered ?? among.find((one) => one.default) ?? among.find((one) => one.source === "installed"))?.id;
  }

  function guided(chosen: boolean) {
    guiding = false;
    if (chosen) void action.run(create);
  }

  async function create() {
    if (agent === "builtin" && (guiding = !(await deck.call("providers/list", {})).is_ready)) return;
    const where = { folder, worktree, base: worktree ? base : null };
    const chosen = wantsWorktree;
    const session = await (designs
      ? deck.call("design/start", { folder, base, drafter: { agent: agent ?? "", model: "" } })
      : deck.call("sessions/create", { ...where, agent, ask_trust: true, on: work?.on, draft: work?.request }));
    last.value = { project: session.project, agent: session.agent, worktree: chosen };
    view.go(`/sessions/${session.id}`);
    if (!["untrusted", "failed"].includes(session.preparation?.state ?? "")) void connectAgent(session.id);
  }
</script>

<Dialog
  title={work ? `New session on ${itemLabel(work.on.item)}` : "New session"}
  verb="Start session"
  {action}
  {ready}
  onsubmit={create}
  onclose={() => (view.dialog = null)}
>
  {#if !work}<ProjectField bind:project={start.projectId} bind:folder={start.typed} />{/if}
  <fieldset>
    <legend class="label">Agent</legend>
    {#if agents.value}
      <AgentList agents={usable.length ? usable : agents.value} chosen={[agent]} onpick={(id) => (picked = id)} />
    {:else if agents.loading}
      <p class="faint">Looking for agents…</p>
    {/if}
    <ProblemBox problem={agents.problem} />
  </fieldset>
  <fieldset hidden={Boolean(pull)}>
    <legend class="label">Where it works</legend>
    <div class="frame">
      <ChoiceRow
        group="place"
        label="In a worktree"
        checked={worktree && !designs}
        disabled={!canWorktree}
        onchange={() => ([wantsWorktree, design] = [true, false])}
      >
        {canWorktree
          ? "On a branch of its own. Its edits reach the base branch when you land them."
          : "Needs a git repository."}
      </ChoiceRow>
      <ChoiceRow
        group="place"
        label="In place"
        checked={!worktree}
        onchange={() => ([wantsWorktree, design] = [false, false])}
      >
        It edits the files in your folder directly.
      </ChoiceRow>
      {#if !work}<ChoiceRow
          group="place"
          label="Design, read-only"
          checked={designs}
          disabled={!canWorktree}
          onchange={() => (design = true)}
        >
          {canWorktree ? "It reads and discusses, then drafts a plan for you to approve." : "Needs a git repository."}
        </ChoiceRow>{/if}
    </div>
  </fieldset>
  {#if worktree && !pull}
    <BaseField {start} />
  {/if}
  <ExtensionsTrust folder={place} agents={agent ? [agent] : []} />
  {#if action.busy && worktree}
    <p class="row note" role="status" {@attach (line) => line.scrollIntoView({ block: "nearest" })}>
      <LoaderCircle class="spin" /> Checking out the worktree and its submodules…
    </p>
  {/if}
</Dialog>

{#if guiding}<LazyGuide onclose={guided} />{/if}
<BasePicker {start} />
