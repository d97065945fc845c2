<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import X from "@lucide/svelte/icons/x";
  import type { CheckResult } from "../lib/api/types";
  import { duration } from "../lib/text/format";
  import Fold from "../ui/Fold.svelte";
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    results: CheckResult[];
    /** They were made for comparison, so a failure is nothing to look into. */
    aside?: boolean;
    /** Even a failed one starts closed. */
    folded?: boolean;
  }

  let { results, aside = false, folded = aside }: Props = $props();

  function facts({ tests, timed_out, exit_code, seconds }: CheckResult): string {
    const tally = (["failed", "passed", "skipped"] as const).map((how) => tests?.[how] && `${tests[how]} ${how}`);
    const end = timed_out ? "stopped" : exit_code < 0 ? `signal ${-exit_code}` : `exit ${exit_code}`;
    return [tally.filter(Boolean).join(", "), end, duration(seconds)].filter(Boolean).join(" · ");
  }
</script>

<div>
  {#each results as result, index (index)}
    {const { command, output, hint } = $derived(result)}
    {const failed = $derived(result.exit_code !== 0 || result.failures.length > 0)}
    <Fold open={failed && !folded && output !== ""}>
      {#snippet summary()}
        <span class="row toned fixed" data-tone={aside ? "plain" : failed ? "bad" : "good"}>
          {#if failed}<X />{:else}<Check />{/if}
        </span>
        <span class="row grow words">
          <code class="truncate" title={command}><Visible text={command} oneLine /></code>
          <span class="note">{facts(result)}</span>
        </span>
      {/snippet}
      {#if hint}<p class="note verbatim"><Ticked text={hint} /></p>{/if}
      {#if output}<Output text={output} fromEnd />{:else}<p class="note">No output.</p>{/if}
    </Fold>
  {/each}
</div>

<style>
  .words {
    flex-wrap: wrap;
    justify-content: space-between;
    row-gap: 0;
    padding-block: 0.125rem;
  }
</style>
