<!-- @component The latest sessions of one project, or of all, with those that wait for the user first. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import type { Session } from "../lib/api/types";
  import { withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { markOf, titleOf } from "../lib/status";
  import { count, fromHome, when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import RemoveProject from "./RemoveProject.svelte";

  const SHOWN = 8;

  let { projectId }: { projectId: string | null } = $props();
  const project = $derived(deck.listed.find(({ id }) => id === projectId));
  const waits = (session: Session) => +(session.attention?.action === "answer") + +(session.attention !== null);
  const sessions = $derived(
    [...deck.sessions.values()]
      .filter((session) => !session.archived && (!project || session.project === project.id))
      .filter((session) => session.attention || !deck.planOf(session))
      .sort((a, b) => waits(b) - waits(a) || Date.parse(b.updated) - Date.parse(a.updated)),
  );
  const total = $derived(Object.values(deck.counts).reduce((sum, each) => sum + each, 0));
</script>

<header class="row">
  <div class="grow verbatim">
    <h1>{project?.name ?? "Your work"}</h1>
    <p class="faint">
      {project
        ? fromHome(deck.home, project.folder)
        : `${count(total, "session")} in ${count(deck.listed.length, "project")}`}
    </p>
  </div>
  <button
    class="button primary"
    title={withShortcut("New session", "session.new")}
    disabled={!deck.online}
    onclick={() => (view.dialog = { name: "session", project: projectId })}
  >
    <Plus /> New session
  </button>
</header>

<section class="stack">
  <h2 class="label">Latest sessions</h2>
  {#if sessions.length}
    <div class="frame ruled">
      {#each sessions.slice(0, SHOWN) as session (session.id)}
        {const status = $derived(markOf(deck.standings.session(session).status))}
        <a class="row" href="{HERE}/sessions/{session.id}">
          <span class="grow">
            <span class="truncate name">{titleOf(session)}</span>
            <span class="truncate note">
              {deck.projects.get(session.project)?.name} · {session.agent_name} · {when(session.updated)}
            </span>
          </span>
          {#if status}<StatusMark {status} />{/if}
        </a>
      {/each}
    </div>
  {:else}
    <p class="faint">{project ? "This project has none in use." : "None is in use."}</p>
  {/if}
  <p><a class="link" href="{HERE}/library{project ? `?project=${project.id}` : ''}">Search all in the library</a></p>
</section>

<div class="row foot">
  <a class="link" href="{HERE}/settings/agents">Check or set up your agents</a>
  {#if project}<RemoveProject {project} />{/if}
</div>

<style>
  h1 {
    font-size: var(--text-title);
    letter-spacing: -0.015em;
  }
  header div {
    white-space: normal;
  }
  a.row {
    padding: 0.5rem 0.75rem;
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
  }
  .foot {
    flex-wrap: wrap;
    justify-content: space-between;
  }
  .truncate {
    display: block;
  }
  .name {
    font-weight: 500;
  }
</style>
