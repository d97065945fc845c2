<!-- @component A page's search field. `children` are the lists that narrow it, which go underneath. -->
<script lang="ts">
  import Search from "@lucide/svelte/icons/search";
  import type { HTMLInputAttributes } from "svelte/elements";

  type Props = HTMLInputAttributes & { value: string; field: HTMLInputElement };

  let { value = $bindable(), field = $bindable(), children, ...rest }: Props = $props();
</script>

<div class="column stack" role="search">
  <label class="row field">
    <Search class="faint" />
    <input
      class="grow"
      type="search"
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      bind:this={field}
      bind:value
      {...rest}
    />
  </label>
  <div class="row wrap">{@render children?.()}</div>
</div>

<style>
  .column {
    padding-block: 1rem 0.625rem;
  }
  label:focus-within {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  input {
    padding: 0.125rem 0;
    border: 0;
    outline: 0;
    background: none;
    font-size: var(--text-body);
  }
  .wrap > :global(select) {
    flex: 1 1 8rem;
    min-width: 0;
    padding-inline: 0.375rem;
  }
</style>
