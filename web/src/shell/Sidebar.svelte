<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import GitPullRequest from "@lucide/svelte/icons/git-pull-request";
  import History from "@lucide/svelte/icons/rotate-ccw-clock";
  import Inbox from "@lucide/svelte/icons/inbox";
  import Kanban from "@lucide/svelte/icons/square-kanban";
  import Library from "@lucide/svelte/icons/library";
  import LogOut from "@lucide/svelte/icons/log-out";
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import Play from "@lucide/svelte/icons/circle-play";
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";
  import Settings from "@lucide/svelte/icons/settings";
  import { queue } from "../attention/queue.svelte";
  import { signOut } from "../lib/api/auth";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck, near } from "../lib/state/deck.svelte";
  import { HERE, HOST } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import Logo from "../ui/Logo.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { machines } from "./machines.svelte";
  import ProjectList from "./ProjectList.svelte";
  import ThemeButton from "./ThemeButton.svelte";

  const leaving = new Action();
  const needing = $derived(queue.sessions.length);

  const PAGES = [
    { page: "tasks", Icon: Kanban, label: "Tasks", about: "The board of tasks and races" },
    { page: "github", Icon: GitPullRequest, label: "GitHub", about: "Issues and pull requests of your repositories" },
    { page: "actions", Icon: Play, label: "Actions", about: "Runs, workflows and logs on GitHub" },
    { page: "agents", Icon: Bot, label: "Agents", about: "Their records, and who would get a task" },
    { page: "library", Icon: Library, label: "Library", about: "Search all sessions" },
    { page: "history", Icon: History, label: "Agent history", about: "Conversations that the agents keep" },
  ] as const;
</script>

<aside aria-label="Sidebar">
  <header class="row bar">
    <a class="row grow name" href="{HERE}/"><Logo size={20} /> <strong>Splashdeck</strong></a>
    <button
      class="button quiet icon"
      aria-label="Search and run commands"
      title={withShortcut("Search and run commands", "palette.open")}
      onclick={() => run("palette.open")}
    >
      <Search />
    </button>
    <button
      class="button quiet icon"
      aria-label="Close the sidebar"
      title={withShortcut("Close the sidebar", "sidebar.toggle")}
      onclick={() => run("sidebar.toggle")}
    >
      <PanelLeft />
    </button>
  </header>
  <button
    class="button wide"
    title={withShortcut("New session", "session.new")}
    disabled={!deck.online}
    onclick={() => run("session.new")}
  >
    <Plus /> New session
  </button>
  <nav class="stack" aria-label="Pages">
    <a
      class="button quiet wide"
      href="{HERE}/attention"
      aria-current={view.route.page === "attention" ? "page" : undefined}
      title={withShortcut("Requests, failures and finished work", "attention.open")}
    >
      <Inbox /> <span class="grow">Needs attention</span>
      <span class="row" aria-live="polite">
        {#if needing}
          <span class="badge" data-tone={machines.outlines.some(({ waiting }) => waiting.length) ? "warn" : "plain"}>
            {needing}
          </span>
        {/if}
      </span>
    </a>
    {#each PAGES as { page, Icon, label, about } (page)}
      <a
        class="button quiet wide"
        href="{HERE}/{page}"
        aria-current={view.route.page === page ? "page" : undefined}
        title={withShortcut(about, `${page}.open`)}
      >
        <Icon />
        {label}
      </a>
    {/each}
  </nav>
  <ProjectList />
  <ProblemBox problem={leaving.problem} />
  <footer class="row">
    <span class="dot" data-tone={deck.online ? "good" : "warn"} title={deck.online ? "Online" : "Offline"}></span>
    <span class="grow truncate" title={deck.server && `Splashdeck ${deck.server.version}`}>
      {HOST || deck.server?.name}
    </span>
    {#if deck.server?.history === false}<span class="badge" data-tone="plain">No history</span>{/if}
    <a
      class="button quiet icon"
      href="{HERE}/settings"
      aria-label="Settings"
      aria-current={view.route.page === "settings" ? "page" : undefined}
      title={withShortcut("Settings", "settings.open")}
    >
      <Settings />
    </a>
    <ThemeButton />
    <button
      class="button quiet icon"
      aria-label="Sign out"
      title="Sign out"
      disabled={!near.online}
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
  header {
    gap: 0.125rem;
    padding: 0 0.5rem 0 0.8125rem;
  }
  .name {
    color: inherit;
    font-size: var(--text-body);
    letter-spacing: -0.01em;
    text-decoration: none;
  }
  .wide {
    justify-content: start;
    gap: calc(var(--control-height) / 2 - 7.5px);
    margin: 0 0.5rem 0.5rem;
    padding-left: calc(var(--control-height) / 2 - 8.5px);
  }
  nav {
    gap: 1px;
    margin-bottom: 0.375rem;
    .wide {
      margin-bottom: 0;
    }
  }
  footer {
    gap: 0.125rem;
    padding: 0.5rem 0.5rem 0.5rem 1.25rem;
    border-top: var(--border);
    color: var(--ink-soft);
  }
  .dot {
    flex: none;
    width: 7px;
    height: 7px;
    margin-right: 0.5rem;
    border-radius: 50%;
    background: var(--tone);
  }
</style>
