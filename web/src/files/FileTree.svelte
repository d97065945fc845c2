<!-- @component Draws the rows that are in sight. The focus stays on the tree, which names its active row. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import File from "@lucide/svelte/icons/file";
  import FileSymlink from "@lucide/svelte/icons/file-symlink";
  import { untrack } from "svelte";
  import { Virtualizer, type VirtualizerHandle } from "virtua/svelte";
  import type { FileDiff } from "../lib/api/types";
  import { entrance } from "../panel/entrance";
  import Visible from "../ui/Visible.svelte";
  import { foldersOf } from "./paths";
  import { moveFor, rowNamed, type Row } from "./tree";

  interface Props {
    rows: Row[];
    /** How each changed path has changed. */
    marks: ReadonlyMap<string, FileDiff["status"]>;
    active: string;
    onactivate: (row: Row) => void;
  }

  const TYPING_MS = 700;

  let { rows, marks, active = $bindable(), onactivate }: Props = $props();
  const uid = $props.id();
  let list = $state<VirtualizerHandle>();
  let typed = { text: "", at: 0 };
  const found = $derived(rows.findIndex((row) => row.path === active));
  const index = $derived(Math.max(found, 0));
  const holders = $derived(new Set([...marks.keys()].flatMap(foldersOf)));
  const reached = $derived(found >= 0 && active);

  $effect(() => {
    if (reached)
      list?.scrollToIndex(
        untrack(() => index),
        { align: "nearest" },
      );
  });

  function activate(row: Row) {
    active = row.path;
    if (!row.remark) onactivate(row);
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    let move = moveFor(event.key, rows, index);
    if (!move && event.key.length === 1) {
      typed = { text: (event.timeStamp - typed.at < TYPING_MS ? typed.text : "") + event.key, at: event.timeStamp };
      move = { to: rowNamed(typed.text, rows, index) };
    }
    if (!move) return;
    event.preventDefault();
    if ("toggle" in move) activate(move.toggle);
    else active = move.to?.path ?? active;
  }
</script>

<div
  class="tree"
  role="tree"
  aria-label="Files"
  aria-activedescendant="{uid}-{index}"
  tabindex="0"
  {onkeydown}
  {@attach entrance}
>
  <Virtualizer bind:this={list} data={rows} getKey={(row) => row.path} keepMounted={[index]}>
    {#snippet children(row, place)}
      {const status = $derived(marks.get(row.path))}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="{uid}-{place}"
        class={["row item", { faint: row.ignored || row.remark }]}
        role="treeitem"
        aria-level={row.level}
        aria-posinset={row.place}
        aria-setsize={row.siblings}
        aria-expanded={row.folder ? row.open : undefined}
        aria-selected={place === index}
        data-tone={status === "added" ? "good" : "warn"}
        title={row.remark ? row.name : undefined}
        style:--level={row.level}
        onclick={() => activate(row)}
      >
        {#if row.folder}<ChevronRight />{:else if row.link}<FileSymlink />{:else if !row.remark}<File />{/if}
        <span class="grow truncate"><Visible text={row.name} oneLine /></span>
        {#if row.ignored}
          <span class="note">ignored</span>
        {:else if status}
          <span class="note toned">{status}</span>
        {:else if holders.has(row.path)}
          <span class="dot" role="img" aria-label="holds changes" title="Holds changes"></span>
        {/if}
      </div>
    {/snippet}
  </Virtualizer>
</div>

<style>
  .tree {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    padding: 0 0.5rem;
    outline: 0;
  }
  .item {
    gap: 0.375rem;
    height: calc(var(--row-height) - 0.375rem);
    padding: 0 0.5rem 0 calc(var(--level) * 0.875rem - 0.5rem);
    border-radius: var(--radius);
    cursor: pointer;
    user-select: none;
    &:hover {
      background: var(--hover);
    }
    :global(.lucide) {
      width: 14px;
      color: var(--ink-faint);
    }
    &[aria-expanded="true"] :global(.lucide) {
      rotate: 90deg;
    }
  }
  .tree:focus-visible [aria-selected="true"] {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  [aria-selected="true"] {
    background: var(--hover);
  }
  .toned {
    color: var(--tone);
  }
  .dot {
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: var(--tone);
  }
</style>
