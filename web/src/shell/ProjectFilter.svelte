<!-- @component Narrows a page to one project, which the address then names. -->
<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";

  let { label, project }: { label: string; project: string } = $props();
</script>

<select
  class="field truncate"
  aria-label={label}
  bind:value={() => project, (id) => view.replace(id ? `${view.path}?project=${id}` : view.path)}
>
  <option value="">All projects</option>
  {#each deck.listed as { id, name } (id)}<option value={id}>{name}</option>{/each}
</select>

<style>
  select {
    width: auto;
    max-width: 35%;
    min-height: var(--control-height);
    padding: 0 0.375rem;
  }
</style>
