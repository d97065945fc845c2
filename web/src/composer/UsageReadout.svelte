<script lang="ts">
  import type { Usage } from "../lib/api/types";
  import { compact, money } from "../lib/text/format";

  let { usage }: { usage: Usage } = $props();
  const { context_used: used, context_size: size, cost, currency } = $derived(usage);
</script>

<span class="row note usage">
  {#if used !== null}
    <span class="row context" title="Tokens in the agent's context">
      {#if size}
        <svg
          viewBox="0 0 14 14"
          width="13"
          height="13"
          aria-hidden="true"
          data-tone={used / size > 0.85 ? "warn" : "busy"}
        >
          <circle cx="7" cy="7" r="5.5" />
          <circle class="used" cx="7" cy="7" r="5.5" pathLength="1" stroke-dasharray="{used / size} 1" />
        </svg>
      {/if}
      {compact(used)}{size ? ` / ${compact(size)}` : " tokens"}
    </span>
  {/if}
  {#if cost !== null}<span title="Cost, as the agent reports it">{money(cost, currency)}</span>{/if}
</span>

<style>
  .usage {
    flex: none;
    margin-left: auto;
    padding-left: 0.375rem;
    white-space: nowrap;
  }
  .context {
    gap: 0.3125rem;
  }
  svg {
    rotate: -90deg;
    fill: none;
    stroke: var(--line-strong);
    stroke-width: 2;
  }
  .used {
    stroke: var(--tone);
  }
</style>
