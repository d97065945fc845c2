<!-- @component A file's path, which opens it. -->
<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import { within } from "../lib/text/format";
  import Visible from "../ui/Visible.svelte";
  import { useReading } from "./reading";

  let { path, folder }: { path: string; folder: string } = $props();
  const { desk } = useReading();
</script>

<button class="row link" title="Open the file" onclick={() => desk?.openFile(path)}>
  <FileText /> <span class="mono verbatim"><Visible text={within(folder, path)} oneLine /></span>
</button>

<style>
  button {
    justify-self: start;
    min-height: 1.5rem;
    font-weight: inherit;
  }
</style>
