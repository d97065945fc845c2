<!-- @component The panels and the open tabs. They take turns, unless there is room for both. -->
<script lang="ts" module>
  import type { Component } from "svelte";
  import { keyOf, PANELS, type PanelId } from "./address";

  const PARTS: Record<PanelId, () => Promise<{ default: Component }>> = {
    changes: () => import("../changes/ChangesPanel.svelte"),
    files: () => import("../files/FilesPanel.svelte"),
    review: () => import("../review/ReviewPanel.svelte"),
    details: () => import("./DetailsPanel.svelte"),
    log: () => import("./LogPanel.svelte"),
  };
</script>

<script lang="ts">
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import Minimize from "@lucide/svelte/icons/minimize-2";
  import { untrack } from "svelte";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import OpenTabs from "./OpenTabs.svelte";
  import { stepAlong } from "./strip";
  import Unloaded from "./Unloaded.svelte";

  const ROOM_FOR_BOTH = 1100;

  const desk = useDesk();
  const { layout } = desk;
  const { panel, tab } = $derived(layout);
  let width = $state(0);
  const both = $derived(tab !== undefined && width >= ROOM_FOR_BOTH);
  const panelShown = $derived(!tab || both);
  const tabKey = $derived(tab && keyOf(tab));

  /** A view that has a better place for the focus than itself marks it with `data-landing`. */
  function land(view: HTMLElement) {
    if (!layout.summons || view.classList.contains("document") !== untrack(() => Boolean(tab))) return;
    untrack(() => (layout.summons = 0));
    (view.querySelector<HTMLElement>("[data-landing]") ?? view).focus();
  }
</script>

<div class={["side-panel", { both }]} bind:clientWidth={width}>
  <div class="row panels">
    <div class="row grow" role="tablist" aria-label="Side panel" tabindex="-1" onkeydown={stepAlong}>
      {#each Object.keys(PANELS) as PanelId[] as id (id)}
        <button
          class="button quiet"
          role="tab"
          aria-selected={id === panel && panelShown}
          tabindex={id === panel ? 0 : -1}
          onclick={() => (both ? (layout.panel = id) : layout.select(id))}
        >
          {PANELS[id]}
        </button>
      {/each}
    </div>
    {#if layout.roomy}
      {const label = $derived(layout.expanded ? "Show the conversation too" : "Use the whole width")}
      <button class="button quiet icon" aria-label={label} title={label} onclick={() => (layout.expanded = !layout.expanded)}>
        {#if layout.expanded}<Minimize />{:else}<Maximize />{/if}
      </button>
    {/if}
  </div>
  {#if layout.tabs.length}<div class="tabs"><OpenTabs {layout} /></div>{/if}
  <!-- A panel keeps its place and its scrolling behind a tab. The log would go on receiving there. -->
  <div class={["view panel", { behind: !panelShown }]} role="tabpanel" aria-label={PANELS[panel]} tabindex="-1" {@attach land}>
    {#if panelShown || panel !== "log"}
      {#await PARTS[panel]() then { default: Part }}<Part />{:catch}<Unloaded />{/await}
    {/if}
  </div>
  {#if tab}
    <div class="view document" role="tabpanel" aria-label={tab.path} tabindex="-1" {@attach land}>
      {#key tabKey}
        {const opened = untrack(() => tab)}
        {#if opened.kind === "diff"}
          {#await import("../changes/DiffTab.svelte") then { default: DiffTab }}
            <DiffTab path={opened.path} />
          {:catch}<Unloaded />{/await}
        {:else}
          {#await import("../files/FileTab.svelte") then { default: FileTab }}
            <FileTab path={opened.path} />
          {:catch}<Unloaded />{/await}
        {/if}
      {/key}
    </div>
  {/if}
  {#if desk.files.blindSpot}<div class="notice"><ProblemBox problem={desk.files.blindSpot} tone="warn" /></div>{/if}
</div>

<style>
  .side-panel {
    display: grid;
    grid-template: "panels" auto "tabs" auto "panel" minmax(0, 1fr) "notice" auto / minmax(0, 1fr);
    height: 100%;
    background: var(--sunken);
  }
  .panels {
    grid-area: panels;
    min-height: 2.375rem;
    padding: 0 0.5rem;
    box-shadow: inset 0 -1px var(--line);
  }
  [role="tablist"] {
    gap: 0.125rem;
  }
  .button[role="tab"] {
    min-height: 1.625rem;
    &[aria-selected="true"] {
      background: var(--selected);
      color: var(--ink);
    }
  }
  .tabs {
    grid-area: tabs;
  }
  .view {
    position: relative;
    grid-area: panel;
    overflow: hidden;
    outline: 0;
  }
  .behind {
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
  .both {
    grid-template: "panels tabs" auto "panel document" minmax(0, 1fr) "notice document" auto / 22rem minmax(0, 1fr);
    .document {
      grid-area: document;
    }
    .tabs,
    .document {
      border-left: var(--border);
    }
  }
  @media (pointer: coarse) {
    .button[role="tab"] {
      min-height: 2.125rem;
      margin-block: 0.25rem;
    }
  }
</style>
