<!-- @component Changed files, one to a line. Each opens its diff. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { folderOf, nameOf } from "../files/paths";
  import type { FileDiff } from "../lib/api/types";
  import { stepTo } from "../lib/keys/roving";
  import { factsOf } from "../lib/text/diff-facts";
  import { count } from "../lib/text/format";
  import { entrance } from "../panel/entrance";
  import { useDesk } from "../session/desk.svelte";
  import Counts from "../ui/Counts.svelte";
  import Visible from "../ui/Visible.svelte";

  const PAGE = 200;
  const TONES = { added: "good", deleted: "bad", modified: "warn", renamed: "busy" };

  /** `actions` are buttons for one file. */
  let { files, actions }: { files: FileDiff[]; actions?: Snippet<[file: FileDiff]> } = $props();
  const desk = useDesk();
  let limit = $state(PAGE);
  let focused = $state(0);
  let hovered = $state<number>();
  const shown = $derived(files.slice(0, limit));
  /** The list is one stop for the Tab key, and arrows move in it. */
  const current = $derived(Math.min(focused, shown.length - 1));

  function step(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const next = stepTo(event, current, shown.length, "y");
    if (next === undefined) return;
    event.preventDefault();
    event.currentTarget.closest("ul")?.querySelectorAll<HTMLElement>(".file")[next]?.focus();
  }
</script>

<ul class="plain-list" aria-label="Changed files" onpointerleave={() => (hovered = undefined)}>
  {#each shown as file, index (index)}
    <li class="row" onpointerenter={({ pointerType }) => pointerType === "mouse" && (hovered = index)}>
      <button
        class="row grow file"
        title={[file.old_path ? `${file.old_path} → ${file.path}` : file.path, ...factsOf(file)].join("\n")}
        tabindex={index === current ? 0 : -1}
        {@attach index === 0 && entrance}
        onfocus={() => (focused = index)}
        onkeydown={step}
        onclick={() => desk.openDiff(file.path)}
      >
        <span class="mono toned status" data-tone={TONES[file.status]} role="img" aria-label={file.status}>
          {file.status.charAt(0).toUpperCase()}
        </span>
        <span class="grow truncate">
          <Visible text={nameOf(file.path)} oneLine />
          <span class="note">
            <Visible text={folderOf(file.path)} oneLine />
            {#if file.old_path}<Visible text="← {file.old_path}" oneLine />{/if}
          </span>
        </span>
        {#if file.left_out || file.binary}<span class="note">{file.left_out ? "too large" : "binary"}</span>{/if}
        <Counts files={[file]} />
      </button>
      {#if actions && (index === current || index === hovered)}<span class="row actions">
          {@render actions(file)}
        </span>{/if}
    </li>
  {/each}
</ul>
{#if files.length > limit}
  <button class="link" onclick={() => (limit += PAGE)}>Show more ({count(files.length - limit, "file")} hidden)</button>
{/if}

<style>
  ul {
    margin-inline: -0.5rem;
  }
  li {
    gap: 0;
    border-radius: var(--radius);
    &:hover {
      background: var(--hover);
    }
  }
  .file {
    min-height: var(--control-height);
    padding-inline: 0.5rem;
    border-radius: inherit;
    outline-offset: -2px;
  }
  .status {
    flex: none;
    font-weight: 600;
  }
  .truncate > .note {
    margin-left: 0.125rem;
  }
  .actions {
    display: none;
    gap: 0;
    li:has(:global(:focus-visible)) & {
      display: flex;
    }
    @media (hover: hover) {
      li:hover & {
        display: flex;
      }
    }
  }
</style>
