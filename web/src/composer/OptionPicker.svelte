<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { Option } from "../lib/api/types";

  let { option, disabled, onpick }: { option: Option; disabled: boolean; onpick: (value: string) => void } = $props();
  const current = $derived(option.values.find(({ id }) => id === option.current));

  function onchange({ currentTarget: select }: { currentTarget: HTMLSelectElement }) {
    const { value } = select;
    // It shows what the agent has, which changes only if the agent agrees.
    select.value = option.current;
    onpick(value);
  }
</script>

<div class="row picker" title={[option.label, current?.description].filter(Boolean).join(": ")}>
  <span class="row shown" aria-hidden="true">
    <span class="faint">{option.label}</span>
    <span class="truncate">{current?.label ?? option.current}</span>
    <ChevronDown />
  </span>
  <select aria-label={option.label} value={option.current} {disabled} {onchange}>
    {#each option.values as { id, label, description }, index (index)}<option value={id} title={description}>
        {label}
      </option>{/each}
  </select>
</div>

<style>
  .picker {
    position: relative;
    flex: none;
    max-width: 14rem;
    height: 1.75rem;
    padding-inline: 0.375rem 0.25rem;
    border-radius: var(--radius);
    color: var(--ink-soft);
    font-size: var(--text-small);
    white-space: nowrap;
    &:hover {
      background: var(--selected);
    }
    &:has(:focus-visible) {
      outline: 2px solid var(--accent);
    }
    &:has(:disabled) {
      opacity: 0.5;
    }
  }
  .shown {
    gap: 0.25rem;
    :global(.lucide) {
      width: 12px;
    }
  }
  /* The browser's own list opens from here, under a label that is only as wide as the present value. */
  select {
    position: absolute;
    inset: 0;
    width: 100%;
    background: var(--raised);
    opacity: 0;
    cursor: pointer;
  }
</style>
