<!-- @component The system's own folder dialog, in the desktop window. It knows only this machine's folders. -->
<script lang="ts">
  import { desktop } from "../lib/state/desktop.svelte";
  import { HOST } from "../lib/state/host";

  let { start, onchoose }: { start: string; onchoose: (folder: string) => void } = $props();
  let choosing = false;

  async function choose() {
    if (choosing) return;
    choosing = true;
    const folder = await desktop.chooseFolder?.(start);
    choosing = false;
    if (folder) onchoose(folder);
  }
</script>

{#if desktop.isWindow && !HOST}
  <button class="button" type="button" onclick={choose}>Browse…</button>
{/if}
