<!-- @component The page that the address names. -->
<script lang="ts">
  import { deck, near } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import SessionScreen from "../session/SessionScreen.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import DrawerButton from "./DrawerButton.svelte";
  import Home from "./Home.svelte";
  import { outline } from "./outline.svelte";
  import UnknownPage from "./UnknownPage.svelte";

  const { route } = $derived(view);

  $effect.pre(() => {
    // The task that has a plan's id is its whole.
    if (route.page === "task" && outline.plan) view.replace(`/plans/${outline.plan.id}${view.search}`);
  });
</script>

{#if route.page === "settings"}
  <Lazy load={() => import("../settings/SettingsPage.svelte")} props={{ section: route.section }} what="the settings" />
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
