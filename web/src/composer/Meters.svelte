<!-- @component The figures that the agent reports: its context, the cost, and the account's allowances. -->
<script lang="ts">
  import type { Usage } from "../lib/api/types";
  import { compact, money, when } from "../lib/text/format";

  const NEARLY_FULL = 0.85;
  const DAY_MS = 86_400_000;

  let { usage }: { usage: Usage } = $props();
  const { context_used: used, context_size: size, cost, currency } = $derived(usage);
  let now = $state(Date.now());
  // A figure from before an allowance was reset is no longer true.
  const limits = $derived((usage.limits ?? []).filter(({ resets }) => !resets || Date.parse(resets) > now));

  $effect(() => {
    const resets = limits.flatMap(({ resets }) => (resets ? [Date.parse(resets) - Date.now()] : []));
    if (!resets.length) return;
    const timer = setTimeout(() => (now = Date.now()), Math.min(...resets, DAY_MS));
    return () => clearTimeout(timer);
  });
</script>

{#snippet ring(share: number)}
  <svg
    viewBox="0 0 14 14"
    width="12"
    height="12"
    aria-hidden="true"
    data-tone={share >= 1 ? "bad" : share > NEARLY_FULL ? "warn" : "busy"}
  >
    <circle cx="7" cy="7" r="5.5" />
    <circle class="used" cx="7" cy="7" r="5.5" pathLength="1" stroke-dasharray="{share} 1" />
  </svg>
{/snippet}

<div class="row note meters" role="group" aria-label="Usage">
  {#each limits as { label, used, resets, exceeded }, index (index)}
    <span
      class={["row", { toned: exceeded }]}
      data-tone="bad"
      title={resets ? `${label}: resets ${new Date(resets).toLocaleString()}` : label}
    >
      {#if exceeded || used !== null}{@render ring(exceeded ? 1 : (used ?? 0))}{/if}
      <span>
        {label}{exceeded ? " used up" : used === null ? "" : ` ${Math.round(used * 100)}%`}{#if resets}<span
            class={{ spare: !exceeded }}
          >
            , resets {when(resets)}
          </span>{/if}
      </span>
    </span>
  {/each}
  {#if used !== null}
    <span class="row" title="Tokens in the agent's context">
      {#if size}{@render ring(used / size)}{/if}
      <span class="name">Context</span>
      {compact(used)}{size ? ` / ${compact(size)}` : ""}
    </span>
  {/if}
  {#if cost !== null}<span title="Cost, as the agent reports it">{money(cost, currency)}</span>{/if}
</div>

<style>
  .meters {
    flex-wrap: wrap;
    justify-content: end;
    gap: 0 0.875rem;
    margin-left: auto;
  }
  span {
    gap: 0.3125rem;
  }
  @container (width < 36rem) {
    .spare {
      display: none;
    }
  }
  @container (width < 26rem) {
    .row:not(:first-child) > .name {
      display: none;
    }
  }
  svg {
    flex: none;
    rotate: -90deg;
    fill: none;
    stroke: var(--line-strong);
    stroke-width: 2;
  }
  .used {
    stroke: var(--tone);
  }
</style>
