<!-- @component A task's changes, file under file. -->
<script lang="ts">
  import type { Changes, FileDiff } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { count } from "../lib/text/format";
  import FileChange from "../ui/FileChange.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const OPEN_FILES = 10;
  const MORE = 100;

  /** It is read again whenever `occasion` changes. */
  let { id, occasion, rows }: { id: string; occasion: string; rows?: number } = $props();
  const changes = new Live(
    () => `${id} ${occasion}`,
    () => deck.call("work/changes", { id }),
  );
  const loading = new Action();
  const files = $derived(changes.value?.files ?? []);
  let most = $state(MORE);

  async function loadWhole({ base, tree }: Changes, { path, old_path }: FileDiff) {
    const { file } = await deck.call("work/file_diff", { id, base, tree, path, old_path, whole: true });
    if (changes.value?.tree === tree)
      changes.value = { ...changes.value, files: files.map((one) => (one.path === path ? file : one)) };
  }
</script>

<div class="stack">
  <ProblemBox problem={loading.problem ?? changes.problem} tone="plain" live={false} />
  {#if changes.value}
    {const all = $derived(changes.value)}
    {#each files.slice(0, most) as file, index (file.path)}
      <FileChange
        {file}
        {rows}
        startsOpen={index < OPEN_FILES}
        onwhole={() => loading.run(() => loadWhole(all, file))}
      />
    {:else}
      <p class="faint">No changes.</p>
    {/each}
    {#if files.length > most}
      <button class="button" onclick={() => (most += MORE)}>
        Show more ({count(files.length - most, "file")} hidden)
      </button>
    {/if}
  {/if}
</div>
