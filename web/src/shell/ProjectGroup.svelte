<script lang="ts">
  import Folder from "@lucide/svelte/icons/folder";
  import Plus from "@lucide/svelte/icons/plus";
  import type { Project, Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { isBusy, sessionStatus, titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";

  let { project, sessions, current }: { project: Project; sessions: Session[]; current: string | undefined } = $props();
  let limit = $state(8);
  const shown = $derived(
    sessions.filter((session, index) => index < limit || session.id === current || isBusy(session)),
  );
</script>

<section>
  <div class="row">
    <a class="row grow name" href="/?project={project.id}" title={project.folder}>
      <Folder /> <span class="truncate">{project.name}</span>
    </a>
    <button
      class="button quiet icon"
      aria-label="New session in {project.name}"
      title="New session here"
      disabled={!deck.online}
      onclick={() => (view.dialog = { name: "session", project: project.id })}
    >
      <Plus />
    </button>
  </div>
  <ul class="plain-list">
    {#each shown as session (session.id)}
      {const status = $derived(sessionStatus(session, deck.taskOf(session)))}
      <li>
        <a class="session" href="/sessions/{session.id}" aria-current={session.id === current ? "page" : undefined}>
          <span class="row mark">
            {#if status}<StatusMark {status} iconOnly />{:else}<span class="idle"></span>{/if}
          </span>
          <span class="truncate" title={session.title}>{titleOf(session)}</span>
          <span class="note truncate">{session.agent_name} · {when(session.updated)}</span>
        </a>
      </li>
    {/each}
  </ul>
  {#if shown.length < sessions.length}
    <button class="link" onclick={() => (limit += 50)}>Show older ({sessions.length - shown.length})</button>
  {/if}
</section>

<style>
  a {
    padding: 0.3125rem 0.5rem;
    border-radius: var(--radius);
    color: var(--ink);
    outline-offset: -2px;
    text-decoration: none;
  }
  .name {
    color: var(--ink-soft);
    font-weight: 600;
    &:hover {
      color: var(--ink);
    }
  }
  .session {
    display: grid;
    grid-template-columns: 15px minmax(0, 1fr);
    column-gap: 0.5rem;
    margin-bottom: 1px;
    line-height: 1.4;
    &:hover {
      background: var(--hover);
    }
    &[aria-current] {
      background: var(--selected);
    }
  }
  .mark {
    justify-content: center;
  }
  .idle {
    width: 5px;
    height: 5px;
    border-radius: 50%;
    background: var(--line-strong);
  }
  .note {
    grid-column: 2;
  }
  .link {
    margin: 0.25rem 0 0 1.9375rem;
  }
</style>
