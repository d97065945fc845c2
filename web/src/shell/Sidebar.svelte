<script lang="ts">
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import LogOut from "@lucide/svelte/icons/log-out";
  import Plus from "@lucide/svelte/icons/plus";
  import { signOut } from "../lib/api/auth";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import Logo from "../ui/Logo.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import ProjectGroup from "./ProjectGroup.svelte";
  import ThemeButton from "./ThemeButton.svelte";

  const leaving = new Action();
  const projects = $derived([...deck.projects.values()].sort((a, b) => a.name.localeCompare(b.name)));
  const sessions = $derived([...deck.sessions.values()].sort((a, b) => Date.parse(b.updated) - Date.parse(a.updated)));
  const current = $derived.by(() => {
    const { route } = view;
    if (route.page === "home") return undefined;
    return route.page === "task" ? deck.tasks.get(route.id)?.session : route.id;
  });
  const project = $derived(view.route.page === "home" ? view.route.project : deck.sessions.get(current ?? "")?.project);
</script>

<aside aria-label="Sidebar">
  <header class="row bar"><a class="row" href="/"><Logo size={20} /> <strong>Splashdeck</strong></a></header>
  <button
    class="button new"
    disabled={!deck.online}
    onclick={() => (view.dialog = { name: "session", project: project ?? sessions[0]?.project ?? null })}
  >
    <Plus /> New session
  </button>
  <nav class="stack" aria-label="Projects">
    {#each projects as project (project.id)}
      <ProjectGroup {project} {current} sessions={sessions.filter((session) => session.project === project.id)} />
    {/each}
    <button class="button quiet add" disabled={!deck.online} onclick={() => (view.dialog = { name: "project" })}>
      <FolderPlus /> Add project
    </button>
  </nav>
  <ProblemBox problem={leaving.problem} />
  <footer class="row">
    <span class="dot" data-tone={deck.online ? "good" : "warn"} title={deck.online ? "Online" : "Offline"}></span>
    <span class="grow truncate" title={deck.server && `Splashdeck ${deck.server.version}`}>{deck.server?.name}</span>
    {#if deck.server?.history === false}<span class="badge" data-tone="plain">No history</span>{/if}
    <ThemeButton />
    <button
      class="button quiet icon"
      aria-label="Sign out"
      title="Sign out"
      disabled={!deck.online}
      onclick={() => leaving.run(signOut)}
    >
      <LogOut />
    </button>
  </footer>
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  a {
    color: inherit;
    font-size: var(--text-body);
    letter-spacing: -0.01em;
    text-decoration: none;
  }
  .new {
    justify-content: start;
    gap: 0.5rem;
    margin: 0 0.5rem 0.5rem;
    padding-left: 0.4375rem;
  }
  nav {
    flex: 1;
    align-content: start;
    overflow-y: auto;
    padding: 0.25rem 0.5rem;
  }
  .add {
    justify-content: start;
    gap: 0.5rem;
    color: var(--ink-faint);
    font-weight: 400;
  }
  footer {
    gap: 0.125rem;
    padding: 0.5rem 0.5rem 0.5rem 1.25rem;
    border-top: var(--border);
    color: var(--ink-soft);
  }
  .dot {
    width: 7px;
    height: 7px;
    margin-right: 0.5rem;
    border-radius: 50%;
    background: var(--tone);
  }
</style>
