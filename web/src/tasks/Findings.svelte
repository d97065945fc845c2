<!-- @component What the verifier noticed, each with the lines that it is about. -->
<script lang="ts" module>
  import type { Observation } from "../lib/api/types";

  /** Those that show more than the verdict's reason does. */
  export function beyond(reason: string, findings: Observation[]): Observation[] {
    return findings.filter(({ text, quote }) => quote || !reason.includes(text));
  }
</script>

<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import { OF_VERDICT } from "../lib/api/types";
  import { MARKS } from "../lib/status";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";

  const REMARK = { label: "Remark", tone: "plain", icon: Info } as const;

  let { findings }: { findings: Observation[] } = $props();
</script>

{#if findings.length}
  <ul class="plain-list stack" aria-label="Findings">
    {#each findings as { effect, text, quote }, index (index)}
      <li>
        <span class="row mark">
          <StatusMark status={effect === "passed" ? REMARK : MARKS[OF_VERDICT[effect]]} iconOnly />
        </span>
        <p class="verbatim"><Ticked {text} /></p>
        {#if quote}<pre class="verbatim"><Visible text={quote.trimEnd()} /></pre>{/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0.25rem 0.5rem;
  }
  .mark {
    height: 1lh;
  }
  pre {
    grid-column: 2;
    padding: 0.375rem 0.625rem;
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--ink-soft);
  }
</style>
