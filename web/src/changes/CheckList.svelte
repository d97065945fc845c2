<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import X from "@lucide/svelte/icons/x";
  import type { CheckResult } from "../lib/api/types";
  import { duration } from "../lib/text/format";
  import Fold from "../ui/Fold.svelte";
  import Output from "../ui/Output.svelte";

  let { results }: { results: CheckResult[] } = $props();
</script>

<div>
  {#each results as { command, exit_code, seconds, output }, index (index)}
    <Fold open={exit_code !== 0 && output !== ""}>
      {#snippet summary()}
        <span class="row toned fixed" data-tone={exit_code ? "bad" : "good"}>
          {#if exit_code}<X />{:else}<Check />{/if}
        </span>
        <code class="grow truncate" title={command}>{command}</code>
        <span class="note fixed">
          {exit_code < 0 ? `signal ${-exit_code}` : `exit ${exit_code}`} · {duration(seconds)}
        </span>
      {/snippet}
      {#if output}<Output text={output} fromEnd />{:else}<p class="note">No output.</p>{/if}
    </Fold>
  {/each}
</div>

<style>
  div {
    --output-height: 9rem;
  }
  .fixed {
    flex: none;
  }
</style>
