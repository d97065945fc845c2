<!-- @component A radio button or a checkbox that fills a row of a list. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    /** A checkbox has none. */
    group?: string;
    label: string;
    aside?: string;
    checked: boolean;
    disabled?: boolean;
    onchange: () => void;
    children?: Snippet;
  }

  let { group, label, aside = "", checked, disabled = false, onchange, children }: Props = $props();
</script>

<label class={{ checked, disabled }} data-tone="busy">
  <input type={group ? "radio" : "checkbox"} name={group} {checked} {disabled} {onchange} />
  <span class="name">{label}</span>
  <span class="note">{aside}</span>
  <span class="note more">{@render children?.()}</span>
</label>

<style>
  label {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    column-gap: 0.625rem;
    padding: 0.4375rem 0.75rem;
    cursor: pointer;
    &:not(:first-child) {
      border-top: var(--border);
    }
    &:hover:not(.disabled, .checked) {
      background: var(--hover);
    }
  }
  .checked {
    background: var(--tone-wash);
  }
  .disabled {
    color: var(--ink-faint);
    cursor: not-allowed;
  }
  .name {
    font-weight: 500;
    overflow-wrap: anywhere;
  }
  .more {
    grid-column: 2 / -1;
    overflow-wrap: anywhere;
  }
</style>
