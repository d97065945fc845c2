<!-- @component Everything behind the sign-in: the sidebar, the page that the address names, and dialogs. -->
<script lang="ts">
  import { queue } from "../attention/queue.svelte";
  import { dispatch, offer } from "../lib/keys/offers.svelte";
  import { deck, near } from "../lib/state/deck.svelte";
  import { desktop } from "../lib/state/desktop.svelte";
  import { HOST } from "../lib/state/host";
  import { SETTINGS } from "../lib/state/routes";
  import { keepPrivate } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { planTitle, titleOf } from "../lib/status";
  import Palette from "../palette/Palette.svelte";
  import SessionScreen from "../session/SessionScreen.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import AddProjectDialog from "./AddProjectDialog.svelte";
  import DrawerButton from "./DrawerButton.svelte";
  import Home from "./Home.svelte";
  import LinkBanner from "./LinkBanner.svelte";
  import { machines } from "./machines.svelte";
  import NewSessionDialog from "./NewSessionDialog.svelte";
  import { outline } from "./outline.svelte";
  import SideDock from "./SideDock.svelte";
  import UnknownPage from "./UnknownPage.svelte";

  const FORMS = ["session", "design", "task", "plan", "project"] as const;

  let main: HTMLElement;
  const { route } = $derived(view);
  const subject = $derived.by(() => {
    if (route.page === "settings") return [SETTINGS[route.section], "Settings"];
    if (route.page === "gallery") return ["Gallery"];
    if (route.page === "library") return ["Library"];
    if (route.page === "actions") return ["Actions"];
    if (route.page === "history") return ["Agent history"];
    if (route.page === "attention") return ["Needs attention"];
    if (route.page === "tasks") return ["Tasks"];
    if (route.page === "agents") return ["Agents"];
    if (route.page === "github") return ["GitHub"];
    if (route.page === "race") return ["Race"];
    if (route.page === "plan") return [deck.server?.history && outline.plan && planTitle(outline.plan), "Plan"];
    if (route.page === "unknown") return ["No such page"];
    // The browser's own history keeps each page's title.
    return [deck.server?.history && outline.current && titleOf(outline.current), outline.project?.name];
  });
  const needing = $derived(queue.sessions.length ? `(${queue.sessions.length}) ` : "");

  $effect.pre(() => keepPrivate(deck.server?.history ?? false));

  $effect.pre(() => {
    // The task that has a plan's id is its whole.
    if (route.page === "task" && outline.plan) view.replace(`/plans/${outline.plan.id}${view.search}`);
  });

  $effect(() => {
    // A form that was asked for on another host's page.
    const name = FORMS.find((form) => form === new URLSearchParams(view.search).get("new"));
    if (!name || route.page !== "home" || !deck.loaded) return;
    view.dialog = { name, project: route.project };
    view.replace(route.project ? `/?project=${route.project}` : "/");
  });

  const onclose = () => (view.dialog = null);
  const online = () => deck.online;
  const elsewhere = () => machines.outlines.some(({ sessions, current }) => sessions.some((one) => one !== current));
  const start = (name: (typeof FORMS)[number]) => () => {
    view.dialog = { name, project: outline.project?.id ?? outline.sessions[0]?.project ?? null };
  };
  offer("palette.open", () => ([view.dialog, view.drawer] = [{ name: "palette" }, false]));
  offer("session.new", start("session"), online);
  offer("task.new", start("task"), online);
  offer("design.new", start("design"), online);
  offer("plan.open", start("plan"), online);
  offer("tasks.open", () => view.go("/tasks"));
  offer("agents.open", () => view.go("/agents"));
  offer("github.open", () => view.go("/github"));
  offer("github.issue", () => (view.dialog = { name: "issue" }), online);
  offer("project.add", () => (view.dialog = { name: "project" }), online);
  offer("settings.open", () => view.go("/settings"));
  offer("library.open", () => view.go("/library"));
  offer("actions.open", () => view.go("/actions"));
  offer("history.open", () => view.go("/history"));
  offer("attention.open", () => view.go("/attention"));
  offer("session.next", () => machines.step(1), elsewhere);
  offer("session.previous", () => machines.step(-1), elsewhere);
  offer(
    "session.waiting",
    () => machines.step(1, ({ waiting }) => waiting),
    () => machines.called,
  );

  function skip(event: MouseEvent) {
    event.preventDefault();
    main.focus();
  }

  // A window needs no permission for notifications, so there they begin turned on.
  $effect(() => desktop.once(() => (queue.notify.value = true)));
</script>

<svelte:window onpopstate={view.arrive} onclick={view.follow} onkeydown={dispatch} />
<svelte:head>
  <title>{needing}{[...subject, HOST, "Splashdeck"].filter(Boolean).join(" · ")}</title>
</svelte:head>

<a class="button skip" href="#main" hidden={view.drawer} onclick={skip}>Skip to the page</a>
<div class="workbench">
  <SideDock />
  <main id="main" tabindex="-1" inert={view.drawer} bind:this={main}>
    <LinkBanner />
    {#if route.page === "settings"}
      <Lazy
        load={() => import("../settings/SettingsPage.svelte")}
        props={{ section: route.section }}
        what="the settings"
      />
    {:else if route.page === "gallery"}
      <Lazy load={() => import("../gallery/GalleryPage.svelte")} what="the gallery" />
    {:else if route.page === "unknown"}
      <UnknownPage />
    {:else if deck.loaded || (route.page === "attention" && near.loaded)}
      {#key view.path}
        {#if route.page === "home"}
          <Home projectId={route.project} />
        {:else if route.page === "session"}
          <SessionScreen id={route.id} />
        {:else if route.page === "library"}
          <Lazy load={() => import("../library/LibraryPage.svelte")} what="the library" />
        {:else if route.page === "history"}
          <Lazy load={() => import("../history/HistoryPage.svelte")} what="the agents' history" />
        {:else if route.page === "attention"}
          <Lazy load={() => import("../attention/AttentionPage.svelte")} what="the list" />
        {:else if route.page === "github"}
          <Lazy load={() => import("../github/GitHubPage.svelte")} what="the GitHub page" />
        {:else if route.page === "plan"}
          <Lazy load={() => import("../plans/PlanPage.svelte")} props={{ id: route.id }} what="the plan" />
        {:else if route.page === "task"}
          <Lazy load={() => import("../tasks/TaskPage.svelte")} props={{ id: route.id }} what="the task" />
        {:else if route.page === "race"}
          <Lazy load={() => import("../tasks/RacePage.svelte")} props={{ id: route.id }} what="the race" />
        {:else if route.page === "tasks"}
          <Lazy load={() => import("../tasks/BoardPage.svelte")} what="the board" />
        {:else if route.page === "actions"}
          <Lazy load={() => import("../actions/ActionsPage.svelte")} what="Actions" />
        {:else if route.page === "agents"}
          <Lazy load={() => import("../agents/AgentsPage.svelte")} what="the agents" />
        {/if}
      {/key}
    {:else if HOST}
      <div class="row bar">
        <DrawerButton />
        <h1 class="unseen">{HOST}</h1>
      </div>
    {/if}
  </main>
</div>

{#if near.loaded && (queue.notify.value || queue.sound.value)}
  <div hidden><Lazy load={() => import("../attention/Alerts.svelte")} what="notifications" /></div>
{/if}

{#if view.dialog?.name === "session" || view.dialog?.name === "design"}
  <NewSessionDialog preselected={view.dialog.project} design={view.dialog.name === "design"} />
{:else if view.dialog?.name === "plan"}
  <Lazy
    load={() => import("../plans/OpenDialog.svelte")}
    props={{ preselected: view.dialog.project, onclose }}
    what="the plan's form"
  />
{:else if view.dialog?.name === "approve"}
  <Lazy
    load={() => import("../plans/ApproveDialog.svelte")}
    props={{ id: view.dialog.plan, onclose }}
    what="the approval"
  />
{:else if view.dialog?.name === "exec"}
  <Lazy load={() => import("../plans/ExecDialog.svelte")} props={{ ...view.dialog, onclose }} what="the task's start" />
{:else if view.dialog?.name === "task"}
  <Lazy
    load={() => import("../tasks/NewTaskDialog.svelte")}
    props={{ preselected: view.dialog.project }}
    what="the task's form"
  />
{:else if view.dialog?.name === "issue"}
  <Lazy
    load={() => import("../github/NewIssueDialog.svelte")}
    props={{ suggested: view.dialog.repository, onclose }}
    what="the issue's form"
  />
{:else if view.dialog?.name === "work"}
  <Lazy load={() => import("../work/WorkOnThis.svelte")} props={{ ...view.dialog, onclose }} what="the form" />
{:else if view.dialog?.name === "project"}
  <AddProjectDialog />
{:else if view.dialog?.name === "palette"}
  <Palette />
{/if}

<style>
  .workbench {
    display: flex;
    height: 100%;
    overflow: clip;
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    outline: 0;
  }
  .skip {
    position: fixed;
    z-index: 30;
    inset: 0.625rem auto auto 0.5rem;
    &:not(:focus) {
      translate: 0 -5rem;
    }
  }
</style>
