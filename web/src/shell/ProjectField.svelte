<!-- @component Chooses a project, or with none, any folder. -->
<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import { fromHome } from "../lib/text/format";
  import FolderField from "./FolderField.svelte";
  import { machines } from "./machines.svelte";

  let { project = $bindable(), folder = $bindable() }: { project: string; folder: string } = $props();

  /** As it does in every other field. */
  function submitOnEnter(event: KeyboardEvent & { currentTarget: HTMLSelectElement }) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.currentTarget.form?.querySelector<HTMLElement>("footer .primary")?.click();
  }
</script>

{#if machines.parts && machines.several}<machines.parts.HostField />{/if}
{#if deck.listed.length}
  <label class="stack">
    <span class="label">Project</span>
    <select class="field" bind:value={project} onkeydown={submitOnEnter}>
      {#each deck.listed as { id, name, folder } (id)}
        <option value={id}>{name} · {fromHome(deck.home, folder)}</option>
      {/each}
      <option value="">Another folder…</option>
    </select>
  </label>
{/if}
{#if !project}<FolderField bind:value={folder} />{/if}
