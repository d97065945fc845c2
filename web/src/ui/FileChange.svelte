<!-- @component One file's change: its name, what happened to it, and its diff. -->
<script lang="ts" module>
  /** A first screen seldom has a diff, so what draws one is fetched when it does. */
  let DiffRows = $state.raw<typeof import("./DiffRows.svelte").default>();
</script>

<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { FileDiff } from "../lib/api/types";
  import { near } from "../lib/state/deck.svelte";
  import { patchLines, rowsOf } from "../lib/text/diff";
  import { factsOf } from "../lib/text/diff-facts";
  import { count, within } from "../lib/text/format";
  import Counts from "./Counts.svelte";
  import Visible from "./Visible.svelte";

  interface Props {
    file: FileDiff;
    /** Paths inside it are shown without it. */
    folder?: string;
    startsOpen?: boolean;
    /** How many are drawn until the user asks for more. */
    rows?: number;
    /** Fetches the rest of a clipped patch. */
    onwhole?: () => void;
  }

  let { file, folder, startsOpen = true, rows = 300, onwhole }: Props = $props();
  let toggled = $state<boolean | null>(null);
  const open = $derived(toggled ?? startsOpen);
  const short = (path: string) => (folder ? within(folder, path) : path);

  const facts = $derived(factsOf(file));
  let extra = $state(0);
  const lines = $derived(patchLines(file.patch));
  const shown = $derived(rowsOf(lines.slice(0, rows + extra)));

  $effect(() => {
    // The banner tells of a part that could not be loaded.
    if (!DiffRows && near.online)
      import("./DiffRows.svelte").then(
        (part) => (DiffRows = part.default),
        () => {},
      );
  });
</script>

<div class="frame">
  <button type="button" class="row head" aria-expanded={open} onclick={() => (toggled = !open)}>
    <span class="row faint">
      {#if open}<ChevronDown />{:else}<ChevronRight />{/if}
    </span>
    <span class="grow mono verbatim">
      {#if file.status === "renamed" && file.old_path}<span class="faint">
          <Visible text="{short(file.old_path)} → " oneLine />
        </span>{/if}<Visible text={short(file.path)} oneLine />
    </span>
    {#if file.status !== "modified"}<span class="note">{file.status}</span>{/if}
    <Counts files={[file]} />
  </button>
  {#if open}
    {#if facts.length}<p class="note">{facts.join(" · ")}</p>{/if}
    {#if file.patch && DiffRows}
      <div class="patch"><DiffRows rows={shown} path={file.path} /></div>
    {:else if file.patch}
      <!-- Whatever is to be approved can be read from the first moment. -->
      <pre class="patch verbatim"><Visible text={lines.slice(0, shown.length).join("\n")} /></pre>
    {/if}
    {#if lines.length > shown.length}
      <p>
        <button type="button" class="link" onclick={() => (extra = Infinity)}>
          Show more ({count(lines.length - shown.length, "line")} hidden)
        </button>
      </p>
    {/if}
    {#if file.clipped}
      <p class="note">
        This diff is cut short.
        {#if onwhole}<button class="link" onclick={onwhole}>Load all of it</button>{/if}
      </p>
    {/if}
  {/if}
</div>

<style>
  .head {
    gap: 0.375rem;
    width: 100%;
    padding: 0.375rem 0.625rem 0.375rem 0.375rem;
    background: var(--well);
    outline-offset: -2px;
  }
  p,
  .patch {
    border-top: var(--border);
  }
  pre {
    padding-inline: 0.75rem;
    line-height: 1.25rem;
  }

  p {
    padding: 0.375rem 0.75rem;
  }
</style>
