<!-- @component A path on the server, typed with completion or found by browsing. Enter submits the form around it. -->
<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Folder from "@lucide/svelte/icons/folder";
  import GitBranch from "@lucide/svelte/icons/git-branch";
  import Lock from "@lucide/svelte/icons/lock";
  import type { FolderListing, Subfolder } from "../lib/api/types";
  import { isComposing } from "../lib/keys/composition";
  import { stepTo } from "../lib/keys/roving";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { fromHome } from "../lib/text/format";
  import Visible from "../ui/Visible.svelte";
  import ChooseFolder from "./ChooseFolder.svelte";
  import { parentOf, splitPath } from "./folders";

  let { value = $bindable() }: { value: string } = $props();
  const uid = $props.id();
  const listing = new Latest<FolderListing & { typed: string }>();
  let input: HTMLInputElement;
  let hidden = $state(false);
  let active = $state(-1);
  let loaded = Promise.resolve();

  const { folder, start } = $derived(splitPath(value));
  const items = $derived(listing.value?.subfolders ?? []);

  $effect(() => {
    if (!deck.online) return;
    const typed = folder;
    const asked = deck.call("projects/browse", { folder, matching: start, hidden });
    active = -1;
    loaded = listing.load(asked.then((found) => ({ ...found, typed })));
  });

  function go(path: string) {
    value = path;
    input.focus();
  }

  function enter(item: Subfolder | undefined) {
    if (item?.readable) go(`${listing.value?.typed}${item.name}/`);
  }

  function up() {
    const parent = listing.value ? parentOf(listing.value.folder) : parentOf(folder.slice(0, -1));
    const home = deck.home;
    go(parent === `${home}/` ? "~/" : fromHome(home, parent));
  }

  async function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const completes = active >= 0 || (start !== "" && (listing.loading || items[0]?.readable));
    if (event.key === "ArrowUp" && event.altKey) {
      event.preventDefault();
      up();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      await loaded;
      active = stepTo(event, active, items.length, "y") ?? active;
      document.getElementById(`${uid}-${active}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" ? active >= 0 : event.key === "Tab" && !event.shiftKey && completes) {
      event.preventDefault();
      await loaded;
      const item = items[Math.max(active, 0)];
      active = -1;
      enter(item);
    }
  }
</script>

<div class="stack">
  <label class="label" for={uid}>Folder on {deck.host || deck.server?.name}</label>
  <div class="row">
    <input
      id={uid}
      class="field mono"
      role="combobox"
      aria-autocomplete="list"
      aria-expanded={items.length > 0}
      aria-controls="{uid}-list"
      aria-activedescendant={active >= 0 ? `${uid}-${active}` : undefined}
      placeholder="~/code/my-project"
      required
      spellcheck="false"
      autocomplete="off"
      autocapitalize="off"
      bind:this={input}
      bind:value
      {onkeydown}
    />
    <button
      class="button icon"
      type="button"
      aria-label="Up one folder"
      title="Up one folder (Alt+↑)"
      disabled={!deck.online}
      onclick={up}
    >
      <ArrowUp />
    </button>
    <ChooseFolder start={value} onchoose={go} />
  </div>
  <div class="frame">
    <div id="{uid}-list" class="list" role="listbox" aria-label="Folders" tabindex="-1" hidden={!items.length}>
      {#each items as item, index (item.name)}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="{uid}-{index}"
          class="row option"
          role="option"
          aria-selected={index === active}
          aria-disabled={!item.readable}
          onclick={() => enter(item)}
        >
          <span class="row toned" data-tone={item.repository ? "busy" : "plain"}>
            {#if !item.readable}<Lock />{:else if item.repository}<GitBranch />{:else}<Folder />{/if}
          </span>
          <span class="grow truncate"><Visible text={item.name} oneLine /></span>
          <span class="note">{!item.readable ? "No access" : item.repository ? "Repository" : ""}</span>
        </div>
      {/each}
    </div>
    <p class="note" role="status">
      {#if listing.problem}
        {listing.problem.message}
      {:else if listing.value?.more}
        There are more. Type part of a name to find them.
      {:else if listing.value && !items.length}
        {start ? "No folder here matches." : "This folder has no folders in it."}
      {/if}
    </p>
  </div>
  <div class="row note">
    <label class="row grow"><input type="checkbox" bind:checked={hidden} /> Show hidden folders</label>
    <span class="wide-only"><kbd>↑</kbd> <kbd>↓</kbd> move · <kbd>Tab</kbd> completes</span>
  </div>
</div>

<style>
  .frame {
    display: flex;
    flex-direction: column;
    height: 11rem;
  }
  .list {
    overflow-y: auto;
    padding: 0.25rem;
  }
  .option {
    min-height: var(--row-height);
    padding: 0 0.5rem;
    border-radius: var(--radius);
    cursor: pointer;
    &:hover {
      background: var(--hover);
    }
    &[aria-selected="true"] {
      background: var(--selected);
      .note {
        color: var(--ink-soft);
      }
    }
    &[aria-disabled="true"] {
      color: var(--ink-faint);
      cursor: not-allowed;
    }
  }
  p {
    margin: auto;
    padding-inline: 0.75rem;
    line-height: 2;
    overflow-wrap: anywhere;
  }
  kbd {
    color: var(--ink-soft);
  }
</style>
