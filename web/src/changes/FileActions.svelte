<!-- @component The buttons that open a changed file, and revert it. -->
<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Undo from "@lucide/svelte/icons/undo-2";
  import type { Changes, FileDiff } from "../lib/api/types";
  import { useDesk } from "../session/desk.svelte";
  import { firstClick } from "../ui/clicks";
  import type { Feed } from "./feed.svelte";

  const STARTS = { turn: "before the last turn", uncommitted: "in the last commit", branch: "when the session began" };

  /** `changes` are those that the user has before them. */
  let { feed, changes, file }: { feed: Feed; changes: Changes; file: FileDiff } = $props();
  const desk = useDesk();
</script>

{#if changes.root}
  {#if file.status !== "deleted" && file.mode !== "160000"}
    <button
      class="button quiet icon"
      aria-label="Open the file"
      title="Open the file"
      onclick={() => desk.openFile(`${changes.root}/${file.path}`)}
    >
      <FileText />
    </button>
  {/if}
  <button
    class="button quiet icon"
    aria-label="Revert the file"
    title={feed.hindrance ?? `Revert to what it was ${STARTS[desk.scope]}. You can undo this.`}
    disabled={Boolean(feed.hindrance)}
    onclick={firstClick(() => feed.revert(changes, file))}
  >
    <Undo />
  </button>
{/if}
