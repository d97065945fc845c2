<!-- @component Narrows the lists to a folder that is no project. -->
<script lang="ts">
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import FolderField from "../shell/FolderField.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import { browsing } from "./browsing.svelte";

  let { onclose }: { onclose: () => void } = $props();
  const action = new Action();
  let folder = $state("~/");

  async function choose() {
    browsing.folder = (await deck.call("projects/browse", { folder: folder.trim() })).folder;
    onclose();
  }
</script>

<Dialog title="Choose a folder" verb="Choose" {action} ready={folder.trim() !== ""} onsubmit={choose} {onclose}>
  <FolderField bind:value={folder} />
</Dialog>
