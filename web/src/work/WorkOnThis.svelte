<!-- @component Settles what is particular to an issue or a pull request, and leads on to the usual form. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { PreparedItem, WorkOn } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { titleOf } from "../lib/status";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import NewSessionDialog from "../shell/NewSessionDialog.svelte";
  import NewTaskDialog from "../tasks/NewTaskDialog.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";

  let { repository, number, onclose }: { repository: string; number: number; onclose: () => void } = $props();

  const action = new Action();
  const prepared = new Latest<PreparedItem>();
  const asTask = new Stored("work-as-task", false);
  let picked = $state<string>();
  let trusted = $state("");
  let work = $state.raw<{ on: WorkOn; request: string }>();

  const found = $derived(prepared.value);
  const head = $derived(found?.head);
  const linked = $derived(deck.listed.filter(({ id }) => found?.projects.includes(id)));
  const project = $derived(deck.projects.get(picked ?? linked[0]?.id ?? ""));
  const begun = $derived(
    [...deck.sessions.values()].filter(
      ({ item, archived }) => !archived && item?.number === number && item.repository === found?.item.repository,
    ),
  );

  const look = () => prepared.load(deck.call("items/prepare", { name: `${repository}#${number}` }));
  $effect(() => {
    if (deck.online) void look();
  });

  async function goOn() {
    if (!found || !project) return;
    const { item, title, request } = found;
    try {
      // Trust is in one commit, so it lapses if the head has moved.
      const pull = head
        ? await deck.call("items/fetch", { folder: project.folder, item, head, trust: trusted === head.commit })
        : null;
      work = { on: { item, title, pull }, request };
    } catch (error) {
      void look();
      throw error;
    }
  }
</script>

{#if work && project}
  {#if asTask.value}
    <NewTaskDialog preselected={project.id} {work} />
  {:else}
    <NewSessionDialog preselected={project.id} design={false} {work} />
  {/if}
{:else}
  <Dialog
    title="Work on {repository}#{number}"
    verb="Continue"
    {action}
    ready={Boolean(found && project)}
    onsubmit={goOn}
    onclose={() => work ?? onclose()}
  >
    {#if found}
      <div class="stack about">
        <strong><bdi><Visible text={found.title} oneLine /></bdi></strong>
        <p class="note">
          {head ? "Pull request" : "Issue"} by {found.author ?? "a deleted user"}{#if found.state !== "open"},
            <strong class="toned" data-tone="warn">already {found.state}</strong>{/if}. Its title, description and
          address are quoted as outside text, for you to read before anything is sent.
          {#if found.is_cut}What GitHub's page hides of it is left out.{/if}
        </p>
        {#each begun.slice(0, 3) as session (session.id)}
          <p class="note truncate">
            Already begun: <a class="link" href="{HERE}/sessions/{session.id}">
              {titleOf(session)} · {session.agent_name}
            </a>
          </p>
        {/each}
      </div>
      <label class="stack">
        <span class="label">Project</span>
        <select class="field" bind:value={() => project?.id ?? "", (id) => (picked = id)}>
          {#if !project}<option value="" disabled>Choose one</option>{/if}
          {#each linked.length ? linked : deck.listed as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
      {#if !linked.length}
        <p class="note">No project is linked to {repository}. Add a clone of it as a project, or choose another.</p>
      {/if}
      <fieldset>
        <legend class="label">Start</legend>
        <div class="frame">
          <ChoiceRow group="as" label="A session" checked={!asTask.value} onchange={() => (asTask.value = false)}>
            You steer the agent. The request waits in the composer.
          </ChoiceRow>
          <ChoiceRow group="as" label="A verified task" checked={asTask.value} onchange={() => (asTask.value = true)}>
            The agent works until your checks pass.
          </ChoiceRow>
        </div>
      </fieldset>
      {#if head}
        <p class="note where">
          It gets a new worktree at <code>{head.commit.slice(0, 10)}</code>, the head of
          <code><Visible text={head.branch} /></code> in {head.repository ?? "a deleted fork"}. Your checkout stays as
          it is. The work goes back by a push, and is never applied to a branch of yours.
        </p>
      {/if}
      {#if head?.stranger}
        <fieldset>
          <legend class="label">This is a stranger's code</legend>
          <div class="frame">
            <ChoiceRow
              group="trust"
              label="Keep it confined"
              checked={trusted !== head.commit}
              onchange={() => (trusted = "")}
            >
              In the sandbox, with no setup, copied files, git hooks or agent settings from its tree.
            </ChoiceRow>
            <ChoiceRow
              group="trust"
              label="I have read its changes, and trust them"
              checked={trusted === head.commit}
              onchange={() => (trusted = head.commit)}
            >
              Its code may run as you, as your own does.
            </ChoiceRow>
          </div>
        </fieldset>
      {/if}
      {#if action.busy && head}
        <p class="row note" role="status"><LoaderCircle class="spin" /> Fetching its commits…</p>
      {/if}
    {:else if prepared.loading}
      <p class="row note" role="status"><LoaderCircle class="spin" /> Asking GitHub…</p>
    {/if}
    <ProblemBox problem={prepared.problem} />
    {#if prepared.problem}<button class="button" type="button" onclick={look}>Try again</button>{/if}
  </Dialog>
{/if}

<style>
  .about {
    gap: 0.25rem;
  }
  .about,
  .where {
    overflow-wrap: anywhere;
  }
</style>
