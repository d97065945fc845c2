<!-- @component The panels and the open tabs. They take turns, unless there is room for both. -->
<script lang="ts" module>
  import type { Component } from "svelte";
  import { keyOf, PANELS, type PanelId, type Tab } from "./address";

  const PARTS: Record<PanelId, () => Promise<{ default: Component }>> = {
    plan: () => import("../plans/PlanPanel.svelte"),
    changes: () => import("../changes/ChangesPanel.svelte"),
    files: () => import("../files/FilesPanel.svelte"),
    review: () => import("../review/ReviewPanel.svelte"),
    details: () => import("./DetailsPanel.svelte"),
    log: () => import("./LogPanel.svelte"),
  };
  const VIEWERS: Record<Tab["kind"], () => Promise<{ default: Component<{ path: string }> }>> = {
    file: () => import("../files/FileTab.svelte"),
    diff: () => import("../changes/DiffTab.svelte"),
  };
</script>

<script lang="ts">
  import FileDiff from "@lucide/svelte/icons/file-diff";
  import FileText from "@lucide/svelte/icons/file-text";
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import Minimize from "@lucide/svelte/icons/minimize-2";
  import { untrack } from "svelte";
  import { nameOf, spelledOut } from "../files/paths";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Tabs from "../ui/Tabs.svelte";
  import { enter } from "./entrance";

  const ROOM_FOR_ONE_STRIP = 700;

  const desk = useDesk();
  const { layout } = desk;
  const { panel, tab, panelInSight } = $derived(layout);
  const both = $derived(tab !== undefined && panelInSight);
  const tabKey = $derived(tab && keyOf(tab));
  let panelView = $state<HTMLElement>();
  let tabView = $state<HTMLElement>();

  const panels = $derived(layout.panels.map((id) => ({ id, label: PANELS[id] })));
  const tabs = $derived(
    layout.tabs.map((one) => {
      const hasNamesake = layout.tabs.some(({ path }) => path !== one.path && nameOf(path) === nameOf(one.path));
      const name = spelledOut(hasNamesake ? one.path.split("/").slice(-2).join("/") : nameOf(one.path));
      const look = one.kind === "diff" ? { label: `${name} (diff)`, icon: FileDiff } : { label: name, icon: FileText };
      return { id: keyOf(one), title: spelledOut(one.path), closable: true, ...look };
    }),
  );

  $effect(() => {
    const view = tab ? tabView : panelView;
    if (!layout.summoned || !view) return;
    layout.summoned = false;
    enter(view);
  });

  function withTab(key: string, action: (tab: Tab) => void) {
    layout.tabs.filter((one) => keyOf(one) === key).forEach(action);
  }

  function close(closed: Tab) {
    layout.close(closed);
    layout.summoned = layout.tabs.length === 0;
  }
</script>

<div
  class={["side-panel", { both, wide: layout.width >= ROOM_FOR_ONE_STRIP && !both }]}
  bind:clientWidth={layout.width}
>
  <div class="row strip panels">
    <Tabs
      label="Side panel"
      tabs={panels}
      selected={panelInSight ? panel : null}
      onselect={(id) => (both ? (layout.panel = id) : layout.select(id))}
    />
  </div>
  {#if tabs.length}
    <div class="row strip tabs">
      <Tabs
        label="Open files"
        {tabs}
        selected={tabKey}
        onselect={(key) => withTab(key, (one) => layout.select(one))}
        onclose={(key) => withTab(key, close)}
      />
    </div>
  {/if}
  {#if layout.roomy}
    {const label = $derived(layout.expanded ? "Show the conversation too" : "Use the whole width")}
    <div class="row strip expand">
      <button
        class="button quiet icon"
        aria-label={label}
        title={label}
        onclick={() => (layout.expanded = !layout.expanded)}
      >
        {#if layout.expanded}<Minimize />{:else}<Maximize />{/if}
      </button>
    </div>
  {/if}
  <!-- A panel keeps its state and its scrolling behind a tab. -->
  <div
    class="view"
    role="tabpanel"
    aria-label={PANELS[panel]}
    tabindex="-1"
    inert={!panelInSight}
    bind:this={panelView}
  >
    {#key panel}<Lazy load={PARTS[panel]} what="the {PANELS[panel]} panel" />{/key}
  </div>
  {#if tab}
    <div class="view document" role="tabpanel" aria-label={spelledOut(tab.path)} tabindex="-1" bind:this={tabView}>
      {#key tabKey}
        {const { kind, path } = untrack(() => tab)}
        <Lazy load={VIEWERS[kind]} props={{ path }} what="the {kind} viewer" />
      {/key}
    </div>
  {/if}
  {#if desk.files.blindSpot}<div class="notice"><ProblemBox problem={desk.files.blindSpot} tone="warn" /></div>{/if}
</div>

<style>
  .side-panel {
    display: grid;
    grid-template:
      "panels expand" auto "tabs tabs" auto "panel panel" minmax(0, 1fr) "notice notice" auto / minmax(0, 1fr)
      auto;
    height: 100%;
    background: var(--sunken);
  }
  .strip {
    padding: 0.25rem 0.5rem;
    border-bottom: var(--border);
  }
  .panels {
    grid-area: panels;
  }
  .tabs {
    grid-area: tabs;
  }
  .expand {
    grid-area: expand;
    padding-left: 0;
  }
  .view {
    position: relative;
    grid-area: panel;
    overflow: hidden;
    outline: 0;
  }
  [inert] {
    visibility: hidden;
    opacity: 0;
  }
  .document {
    background: var(--page);
  }
  .notice {
    grid-area: notice;
    padding: 0.5rem;
  }
  .wide {
    grid-template:
      "panels tabs expand" auto "panel panel panel" minmax(0, 1fr)
      "notice notice notice" auto / auto minmax(0, 1fr) auto;
    &:not(:has(> .tabs)) .panels {
      grid-column: span 2;
    }
  }
  .both {
    grid-template:
      "panels tabs expand" auto "panel document document" minmax(0, 1fr)
      "notice document document" auto / 23rem minmax(0, 1fr) auto;
    .document {
      grid-area: document;
    }
  }
  :is(.wide, .both) .tabs,
  .both .document {
    border-left: var(--border);
  }
</style>
