<!-- @component The filters, the list and the chosen row, and the keys that work on them. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import { tick, untrack, type Snippet } from "svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { webAddress } from "../lib/text/addresses";
  import { keepFocus } from "../ui/focus";
  import { account } from "./account.svelte";
  import Detail from "./Detail.svelte";
  import Filters from "./Filters.svelte";
  import Keys from "./Keys.svelte";
  import Links from "./Links.svelte";
  import Nothing from "./Nothing.svelte";
  import RowList from "./RowList.svelte";
  import { search } from "./search.svelte";
  import { triage } from "./triage.svelte";

  /** Under this width, the chosen row covers the list. */
  const BOTH_PIXELS = 820;
  /** The address while it does, so that Back leads to the list. */
  const COVERED = "?item";

  let { foot }: { foot: Snippet } = $props();
  let width = $state(innerWidth);
  let page: HTMLElement;
  let filters: Filters;
  let list = $state<RowList>();
  let detail = $state<Detail>();
  let pane = $state<HTMLElement>();
  const { chosen } = $derived(triage);
  const key = $derived(chosen?.key);
  const single = $derived(width < BOTH_PIXELS);
  const covered = $derived(single && view.search === COVERED && chosen !== undefined);
  const only = $derived(account.scoped.length === 1 ? account.scoped[0] : undefined);
  /** Another view is another list, which starts at its top. */
  const listed = $derived(
    JSON.stringify(triage.searching ? [account.view.tab, account.view.show, search.asked] : account.view),
  );
  let drawn = untrack(() => listed);

  export const reload = () => detail?.load(true);

  $effect.pre(() => {
    if (listed === drawn) return;
    drawn = listed;
    untrack(() => {
      if (!triage.matching.some((row) => row.key === key)) triage.key = null;
    });
  });
  $effect(() => void (key && pane?.scrollTo(0, 0)));
  $effect(() => {
    if (covered) untrack(() => pane)?.focus();
    else if (!document.querySelector("dialog[open]")) untrack(() => (list ?? page).focus());
  });

  function open(byKey: boolean) {
    if (single) view.go(`/github${COVERED}`);
    else if (byKey) pane?.focus();
  }

  const back = () => (covered ? history.back() : list?.focus());

  async function enter() {
    await tick();
    list?.focus();
    if (!chosen) list?.step(1);
  }

  function commandOf(key: string): (() => unknown) | undefined {
    const anywhere = { j: () => list?.step(1), k: () => list?.step(-1), "/": filters.focus, escape: back };
    const row = chosen;
    const onRow = row && {
      o: () => webAddress(row.url) && window.open(row.url, "_blank", "noreferrer"),
      w: () => deck.online && triage.work(row),
      e: () => triage.toggleRead(row),
      s: () => triage.mark([row], row.mark.snoozed ? "wake" : "snooze_tomorrow"),
      a: () => triage.mark([row], "snooze_activity"),
    };
    const all: Record<string, (() => unknown) | undefined> = { ...anywhere, ...onRow, z: triage.last?.undo };
    return all[key];
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return;
    const target = event.target as Element;
    if (target !== document.body && !target.closest("main")) return;
    if (target.closest("input:not([type=radio]), select, textarea, dialog")) return;
    if (document.querySelector(":popover-open")) return;
    const key = event.key.toLowerCase();
    const command = commandOf(key);
    if (!command || (event.repeat && key !== "j" && key !== "k")) return;
    event.preventDefault();
    if (!covered && !pane?.contains(target)) list?.focus();
    command();
  }
</script>

<svelte:document {onkeydown} />

<div class="panes" tabindex="-1" bind:this={page} bind:clientWidth={width}>
  <div class="across" inert={covered}><Filters bind:this={filters} onleave={enter} /></div>
  <div
    id="github-rows"
    class="rows"
    role="tabpanel"
    aria-label="Rows"
    tabindex="-1"
    inert={covered}
    {@attach keepFocus}
  >
    {#if triage.matching.length}
      <RowList bind:this={list} {listed} onopen={open} />
    {:else}
      <Nothing onsearch={() => filters.find()} />
    {/if}
  </div>
  {#if !single || covered}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section class={{ covered }} aria-label="Details" tabindex="0" bind:this={pane} {@attach keepFocus}>
      {#if covered}<button class="button quiet back" onclick={back}><ArrowLeft /> Back to the list</button>{/if}
      {#if chosen}
        {#key key}<Detail row={chosen} bind:this={detail} />{/key}
      {:else}
        {#if only}
          <div class="stack only">
            <h2>{only.name}</h2>
            {#if only.description}<p class="faint">{only.description}</p>{/if}
            <Links repository={only.name} />
          </div>
        {/if}
        <Keys />
      {/if}
    </section>
  {/if}
  <div class="across" inert={covered}>{@render foot()}</div>
</div>

<style>
  .panes {
    position: relative;
    display: grid;
    flex: 1;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    min-height: 0;
    outline: 0;
    &:has(> section:not(.covered)) {
      grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
    }
  }
  .across {
    grid-column: 1 / -1;
  }
  .rows {
    position: relative;
    display: flex;
    flex-direction: column;
    outline: 0;
  }
  section {
    position: relative;
    overflow-y: auto;
    border-left: var(--border);
    outline-offset: -2px;
  }
  .covered {
    position: absolute;
    z-index: 3;
    inset: 0;
    border: 0;
    outline: 0;
    background: var(--page);
  }
  .back {
    margin: 0.375rem 0.25rem 0;
  }
  .only {
    padding: 1rem 1.25rem;
    border-bottom: var(--border);
    overflow-wrap: anywhere;
  }
</style>
