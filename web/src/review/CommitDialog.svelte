<!-- @component A message, and the files that go into the commit. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import { VList } from "virtua/svelte";
  import type { Changes } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { count } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import Counts from "../ui/Counts.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import Visible from "../ui/Visible.svelte";

  let { uncommitted, ondone, onclose }: { uncommitted: Changes; ondone: () => void; onclose: () => void } = $props();
  const { id, title } = useDesk().session;
  const action = new Action();
  // The title comes from the prompt, which must not reach the disk unasked when history is off.
  const message = new Stored(`private.commit.${id}`, deck.history ? title : "");
  // The list holds still, so that a file which turns up meanwhile is not committed unseen.
  let seen = $state.raw(untrack(() => uncommitted));
  const left = new SvelteSet(untrack(() => seen.files.filter(({ left_out }) => left_out).map(({ path }) => path)));
  const paths = $derived(seen.files.map(({ path }) => path).filter((path) => !left.has(path)));

  async function commit() {
    await deck.call("review/commit", { id, message: message.value, tree: seen.tree, paths }).finally(ondone);
    message.clear();
    onclose();
  }

  function chooseAll() {
    if (left.size) left.clear();
    else for (const { path } of seen.files) left.add(path);
  }
</script>

<Dialog
  title="Commit"
  verb={action.busy ? "Committing…" : `Commit ${count(paths.length, "file")}`}
  {action}
  ready={paths.length > 0 && message.value.trim() !== ""}
  onsubmit={commit}
  {onclose}
>
  <label class="stack">
    <span class="label">Message</span>
    <textarea class="field" rows="3" bind:value={message.value}></textarea>
  </label>
  <div class="stack">
    <div class="row">
      <span class="label grow">Files</span>
      {#if seen.tree !== uncommitted.tree}
        <button type="button" class="link" onclick={() => (seen = uncommitted)}>Files have changed: list again</button>
      {/if}
      <button type="button" class="link" onclick={chooseAll}>{left.size ? "Choose all" : "Choose none"}</button>
    </div>
    <div class="frame files" style:--rows={Math.min(seen.files.length, 8.5)}>
      <VList data={seen.files} getKey={({ path }) => path}>
        {#snippet children(file)}
          <label class="row file">
            <input
              type="checkbox"
              checked={!left.has(file.path)}
              onchange={() => left.delete(file.path) || left.add(file.path)}
            />
            <span class="grow mono truncate" title={file.path}><Visible text={file.path} oneLine /></span>
            {#if file.left_out}<span class="note">very large</span>{/if}
            {#if file.status !== "modified"}<span class="note">{file.status}</span>{/if}
            <Counts files={[file]} />
          </label>
        {/snippet}
      </VList>
    </div>
    <p class="note">Your hooks and signing apply. No check is run.</p>
  </div>
</Dialog>

<style>
  textarea {
    resize: vertical;
  }
  .files {
    height: calc(var(--rows) * var(--row-height) + 2px);
  }
  .file {
    height: var(--row-height);
    padding: 0 0.625rem;
  }
</style>
