<!-- @component One file's change: its name, what happened to it, and its diff. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { FileDiff } from "../lib/api/types";
  import { within } from "../lib/text/format";
  import Counts from "./Counts.svelte";
  import DiffRows from "./DiffRows.svelte";
  import Visible from "./Visible.svelte";

  interface Props {
    file: FileDiff;
    /** Paths inside it are shown without it. */
    folder?: string;
    startsOpen?: boolean;
    rows?: number;
    /** Fetches the rest of a clipped patch. */
    onwhole?: () => void;
  }

  const MODES: Record<string, string> = {
    "100644": "regular file",
    "100755": "executable",
    "120000": "symbolic link",
    "160000": "submodule",
  };

  let { file, folder, startsOpen = true, rows = 300, onwhole }: Props = $props();
  let toggled = $state<boolean | null>(null);
  const open = $derived(toggled ?? startsOpen);
  const short = (path: string) => (folder ? within(folder, path) : path);

  const facts = $derived.by(() => {
    const [before, after] = [file.old_mode, file.mode].map((mode) => MODES[mode ?? ""]);
    const found = file.binary ? ["Binary file"] : [];
    if (before && after && before !== after) found.push(`Changed from ${before} to ${after}`);
    else if (after && after !== MODES["100644"] && file.status === "added") found.push(`New ${after}`);
    if (found.length || file.patch || file.clipped) return found;
    return [file.status === "added" || file.status === "deleted" ? "Empty file" : "Content unchanged"];
  });
</script>

<div class="frame">
  <button class="row head" aria-expanded={open} onclick={() => (toggled = !open)}>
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
    {#if file.patch}<div class="patch"><DiffRows patch={file.patch} first={rows} /></div>{/if}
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
  p {
    padding: 0.375rem 0.75rem;
  }
</style>
