<!-- @component A file that a far host keeps, which a click saves. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { Action } from "../lib/state/action.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { save } from "./attachments";

  let { id, name }: { id: string; name: string } = $props();
  const action = new Action();
</script>

<button class="button" title="Download" aria-busy={action.busy} onclick={() => action.run(() => save(id, name))}>
  {#if action.busy}<LoaderCircle class="spin" />{:else}<Paperclip />{/if}
  <span class="truncate"><Visible text={name} oneLine /></span>
</button>
<ProblemBox problem={action.problem} />

<style>
  button {
    max-width: 100%;
  }
</style>
