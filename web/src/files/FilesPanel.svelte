<!-- @component The session's files, kept current. -->
<script lang="ts">
  import FoldVertical from "@lucide/svelte/icons/chevrons-down-up";
  import Search from "@lucide/svelte/icons/search";
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import { problemOf } from "../lib/api/problems";
  import type { Listing, Problem } from "../lib/api/types";
  import { run, withShortcut } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { within } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import FileTree from "./FileTree.svelte";
  import { foldersOf } from "./paths";
  import { rowsOf, type Row } from "./tree";

  const desk = useDesk();
  const { layout } = desk;
  const { id, folder, extra_folders } = desk.session;
  const listings = new SvelteMap<string, Listing | Problem>();
  const changes = new Live(
    () => layout.panelInSight && [desk.revision, desk.scope],
    () => deck.call("work/changes", { id, scope: desk.scope, patches: false }),
  );
  const rows = $derived(rowsOf(listings, layout.unfolded, extra_folders));
  const marks = $derived.by(() => {
    const { root, files = [] } = changes.value ?? {};
    return new Map(files.map((file) => [within(folder, `${root}/${file.path}`), file.status]));
  });
  let active = $state("");

  async function list(path: string): Promise<void> {
    const listing = await deck.call("files/list", { id, path }).catch(problemOf);
    if (deck.online) listings.set(path, listing);
  }

  async function listAll() {
    await list("");
    for (const row of rows) if (row.open && listings.has(row.path)) await list(row.path);
  }

  function activate(row: Row) {
    if (!row.folder) desk.openFile(row.path);
    else if (!layout.unfolded.delete(row.path)) layout.unfolded.add(row.path);
  }

  const unlisted = $derived(rows.find((row) => row.open && !listings.has(row.path))?.path);
  new Live(() => layout.panelInSight && desk.revision, listAll);
  $effect(() => {
    if (unlisted && deck.online) void list(unlisted);
  });

  // A folder that is out of sight is not kept current, so it is listed anew when it comes back.
  $effect(() => {
    const open = new Set(rows.filter((row) => row.open).map((row) => row.path));
    for (const path of listings.keys()) if (path && !open.has(path)) listings.delete(path);
  });

  // The tree follows the file in front.
  $effect(() => {
    if (layout.tab?.kind !== "file") return;
    const { path } = layout.tab;
    untrack(() => foldersOf(path).forEach((parent) => layout.unfolded.add(parent)));
    active = path;
  });
</script>

<div class="files">
  <div class="row tools">
    <button
      class="button grow find"
      title={withShortcut("Find a file", "file.open")}
      disabled={!deck.online}
      onclick={() => run("file.open")}
    >
      <Search /> Find a file
    </button>
    <button
      class="button quiet icon"
      aria-label="Close all folders"
      title="Close all folders"
      onclick={() => layout.unfolded.clear()}
    >
      <FoldVertical />
    </button>
  </div>
  {#if rows.length}<FileTree {rows} {marks} bind:active onactivate={activate} />{/if}
</div>

<style>
  .files {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .tools {
    gap: 0.25rem;
    padding: 0.5rem;
  }
  .find {
    flex: 1;
    justify-content: start;
    box-shadow: none;
    color: var(--ink-faint);
    font-weight: 400;
  }
</style>
