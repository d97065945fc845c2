<script lang="ts">
  import { Action } from "../lib/state/action.svelte";
  import { view } from "../lib/state/view.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import FolderField from "./FolderField.svelte";
  import { openProject } from "./projects";

  const action = new Action();
  let folder = $state("");
</script>

<Dialog
  title="Add a project"
  verb="Add project"
  {action}
  onsubmit={() => openProject(folder)}
  onclose={() => (view.dialog = null)}
>
  <FolderField bind:value={folder} />
</Dialog>
