<!-- @component A choice of one among a few, side by side. -->
<script lang="ts" generics="Value extends string">
  import type { Component } from "svelte";

  interface Props {
    label: string;
    options: readonly { value: Value; label: string; title?: string; icon?: Component; disabled?: boolean }[];
    value: Value;
    onchange?: (value: Value) => void;
    /** Shows the icons alone. */
    iconOnly?: boolean;
    disabled?: boolean;
  }

  let { label, options, value = $bindable(), onchange, iconOnly = false, disabled = false }: Props = $props();
  const name = $props.id();

  function choose(chosen: Value) {
    value = chosen;
    onchange?.(chosen);
  }
</script>

<div class="segmented" role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label class="row" title={option.title ?? (iconOnly ? option.label : undefined)}>
      <input
        type="radio"
        {name}
        checked={option.value === value}
        disabled={disabled || option.disabled}
        onchange={() => choose(option.value)}
      />
      {#if option.icon}<option.icon />{/if}
      <span class={{ unseen: iconOnly }}>{option.label}</span>
    </label>
  {/each}
</div>

<style>
  .segmented {
    display: inline-flex;
    flex: none;
    width: fit-content;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--selected);
  }
  label {
    position: relative;
    gap: 0.3125rem;
    min-height: calc(var(--control-height) - 6px);
    padding: 0 0.5rem;
    border-radius: 4px;
    color: var(--ink-soft);
    font-size: var(--text-small);
    font-weight: 500;
    white-space: nowrap;
    &:has(:checked) {
      background: var(--page);
      box-shadow: var(--shadow);
      color: var(--ink);
    }
    &:has(:disabled) {
      opacity: 0.5;
    }
  }
  input {
    position: absolute;
    z-index: 1;
    inset: 0;
    width: 100%;
    height: 100%;
    border-radius: inherit;
    appearance: none;
    &:enabled {
      cursor: pointer;
    }
  }
</style>
