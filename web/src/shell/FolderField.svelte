<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";

  let { value = $bindable() }: { value: string } = $props();
</script>

<label class="stack">
  <span class="label">Folder on {deck.server?.name}</span>
  <input
    class="field mono"
    placeholder="~/code/my-project"
    required
    spellcheck="false"
    autocapitalize="off"
    bind:value
  />
</label>
