<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import LogOut from "@lucide/svelte/icons/log-out";
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import Plus from "@lucide/svelte/icons/plus";
  import Search from "@lucide/svelte/icons/search";
  import Settings from "@lucide/svelte/icons/settings";
  import { signOut } from "../lib/api/auth";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { count } from "../lib/text/format";
  import Logo from "../ui/Logo.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { outline } from "./outline.svelte";
  import ProjectList from "./ProjectList.svelte";
  import ThemeButton from "./ThemeButton.svelte";

  const leaving = new Action();
  const waiting = $derived(outline.waiting.filter((session) => session !== outline.current).length);
</script>

<aside aria-label="Sidebar">
  <header class="row bar">
    <a class="row grow name" href="/"><Logo size={20} /> <strong>Splashdeck</strong></a>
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
  <ProjectList />
  <!-- Below the list, so that no row moves under the pointer when it comes. -->
  <div class="stack" aria-live="polite">
    {#if waiting}
      <button
        class="button wide waiting"
        data-tone="warn"
        title={withShortcut("Go there", "session.waiting")}
        onclick={() => run("session.waiting")}
      >
        <Hand />
        {count(waiting, "session")}
        {waiting === 1 ? "needs" : "need"} you
      </button>
    {/if}
  </div>
  <ProblemBox problem={leaving.problem} />
  <footer class="row">
    <span class="dot" data-tone={deck.online ? "good" : "warn"} title={deck.online ? "Online" : "Offline"}></span>
    <span class="grow truncate" title={deck.server && `Splashdeck ${deck.server.version}`}>{deck.server?.name}</span>
    {#if deck.server?.history === false}<span class="badge" data-tone="plain">No history</span>{/if}
    <a
      class="button quiet icon"
      href="/settings"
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
  .waiting {
    border-color: var(--tone-line);
    background: var(--tone-wash);
    color: var(--tone);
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
