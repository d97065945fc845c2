<!-- @component The conversations that the agents keep by themselves, and over them the preview of one. -->
<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import { tick, untrack } from "svelte";
  import type { AgentReport } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { count, fromHome } from "../lib/text/format";
  import AgentOptions from "../shell/AgentOptions.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import SearchBar from "../ui/SearchBar.svelte";
  import { stopsIn, walkStops } from "../ui/stops";
  import { browsing, Source } from "./browsing.svelte";
  import ByIdDialog from "./ByIdDialog.svelte";
  import { ACTIVITY, found, ORDERS } from "./finding";
  import FolderDialog from "./FolderDialog.svelte";
  import FoundLine from "./FoundLine.svelte";
  import PreviewScreen from "./PreviewScreen.svelte";
  import SourceLine from "./SourceLine.svelte";

  const AT_ONCE = 200;
  const ANOTHER = "another";

  const reports = new Latest<AgentReport[]>();
  const agents = $derived((reports.value ?? []).filter(({ source, problem }) => source !== "missing" && !problem));
  const sources = $derived(
    agents
      .filter(({ id, source }) => (browsing.agent ? id === browsing.agent : source === "installed"))
      .map((agent) => new Source(agent, browsing.folder)),
  );
  const loaded = $derived(
    sources.flatMap(({ agent, listing }) =>
      (listing?.rows ?? []).map((row) => ({ ...row, agent: agent.id, agentName: agent.name })),
    ),
  );
  const lines = $derived(found(loaded, browsing.sought));
  const folders = $derived(
    [browsing.folder, ...deck.listed.map(({ folder }) => folder)]
      .filter((folder, place, all) => folder && all.indexOf(folder) === place)
      .sort(),
  );
  const loading = $derived(reports.loading || sources.some(({ action }) => action.busy));
  const opened = $derived(view.search === "?preview" ? browsing.opened : null);
  let shown = $state(AT_ONCE);
  let dialog = $state<"id" | "folder">();
  let field = $state() as HTMLInputElement;
  let list: HTMLElement;
  let lastStop: HTMLElement | undefined;

  const findAgents = () => reports.load(deck.call("agents/list", {}));
  const onclose = () => (dialog = undefined);

  $effect(() => {
    if (deck.online && !reports.value) untrack(findAgents);
  });
  // The daemon has the lists, so coming back from a preview only asks which are in Splashdeck now.
  $effect(() => {
    if (!deck.online || opened) return;
    for (const source of sources) untrack(() => source.action.problem || source.load());
  });
  $effect(() => {
    if (!opened) (lastStop?.isConnected ? lastStop : field).focus();
  });

  function chooseFolder({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    if (select.value === ANOTHER) [dialog, select.value] = ["folder", browsing.folder];
    else browsing.folder = select.value;
  }

  async function showMore() {
    shown += AT_ONCE;
    await tick();
    stopsIn(list)[shown - AT_ONCE]?.focus();
  }
</script>

<svelte:document onkeydown={(event) => walkStops(event, field, list, () => stopsIn(list)[0]?.click())} />

<div class="layers">
  <div class={["layer", { covered: opened }]} inert={opened !== null}>
    <PageHeader title="Agent history">
      <button class="button quiet" disabled={!agents.length} onclick={() => (dialog = "id")}>Open by id</button>
      <button
        class="button"
        aria-label="Refresh lists"
        disabled={!deck.online || !sources.length}
        onclick={() => sources.forEach((source) => source.load({ refresh: true }))}
      >
        <RefreshCw /> <span class="wide-only">Refresh lists</span>
      </button>
    </PageHeader>
    <SearchBar
      aria-label="Search the loaded conversations"
      placeholder="Search loaded titles, folders and ids"
      bind:field
      bind:value={browsing.sought.words}
      onfocus={() => (lastStop = undefined)}
    >
      <select class="field truncate" aria-label="Agent" bind:value={browsing.agent}>
        <option value="">All installed agents</option>
        <AgentOptions {agents} />
      </select>
      <select class="field truncate" aria-label="Folder" value={browsing.folder} onchange={chooseFolder}>
        <option value="">All folders</option>
        {#each folders as folder (folder)}<option value={folder}>{fromHome(deck.home, folder)}</option>{/each}
        <option value={ANOTHER}>Another folder…</option>
      </select>
      <select class="field truncate" aria-label="Activity" bind:value={browsing.sought.activity}>
        {#each Object.entries(ACTIVITY) as [id, text] (id)}<option value={id}>{text}</option>{/each}
      </select>
      <select class="field truncate" aria-label="Order" bind:value={browsing.sought.order}>
        {#each Object.entries(ORDERS) as [id, text] (id)}<option value={id}>{text}</option>{/each}
      </select>
    </SearchBar>
    <div class="page" bind:this={list} onfocusin={({ target }) => (lastStop = target as HTMLElement)}>
      <div class="column stack">
        <ProblemBox problem={reports.problem}>
          <button class="button" disabled={!deck.online} onclick={findAgents}>Try again</button>
        </ProblemBox>
        <ul class="stack plain-list sources" aria-label="Agents">
          {#each sources as source (source)}<SourceLine {source} />{/each}
        </ul>
        <p class="note" role="status">
          {#if reports.value && !sources.length}
            No agent is installed. <a href="{HERE}/settings/agents">See the agents</a>, or choose one above.
          {:else if loaded.length}
            {lines.length === loaded.length ? "" : `${lines.length.toLocaleString("en")} of `}
            {count(loaded.length, "conversation")}. Search, activity and order apply to what is loaded.
          {:else if !loading && sources.some(({ listing }) => listing?.abilities.lists)}
            No conversation was found{browsing.folder ? " in this folder" : ""}.
          {/if}
        </p>
        {#if lines.length}
          <ul class="plain-list frame ruled" aria-label="Conversations" aria-busy={loading}>
            {#each lines.slice(0, shown) as line (`${line.agent} ${line.listed.id}`)}<FoundLine {line} />{/each}
          </ul>
          {#if lines.length > shown}<button class="button" data-stop onclick={showMore}>Show more</button>{/if}
        {/if}
      </div>
    </div>
  </div>
  {#if opened}
    {#key opened}<div class="layer"><PreviewScreen wanted={opened} /></div>{/key}
  {/if}
</div>
{#if dialog === "id"}<ByIdDialog {agents} {onclose} />{:else if dialog}<FolderDialog {onclose} />{/if}

<style>
  .layers {
    position: relative;
    flex: 1;
  }
  .layer {
    position: absolute;
    inset: 0;
    display: flex;
    flex-direction: column;
  }
  /* The list keeps its place under the preview. */
  .covered {
    visibility: hidden;
  }
  .sources {
    gap: 0.25rem;
  }
  .page {
    padding-bottom: 3rem;
    @media (width >= 48rem) {
      scrollbar-gutter: stable both-edges;
    }
  }
</style>
