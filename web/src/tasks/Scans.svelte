<!-- @component What static and security tools found that the base lacks. -->
<script lang="ts">
  import type { Scan } from "../lib/api/types";
  import Fold from "../ui/Fold.svelte";
  import Output from "../ui/Output.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import { STAGE_STATES } from "./stages";

  let { scans }: { scans: Scan[] } = $props();

  function outcome({ state, reason, new_counts, old }: Scan): string {
    if (state === "not run") return `not run, as ${reason}`;
    const found = Object.entries(new_counts).map(([severity, number]) => `${number} ${severity}`);
    const parts = [found.length ? `new: ${found.join(", ")}` : "nothing new", old && `${old} on the base too`, reason];
    return parts.filter(Boolean).join(" · ");
  }
</script>

<section aria-label="Scans">
  <h2 class="label">Scans</h2>
  {#each scans as scan, index (index)}
    {const more = $derived(Object.values(scan.new_counts).reduce((sum, each) => sum + each, 0) - scan.new.length)}
    {#snippet summary()}
      <span class="row fixed"><StatusMark status={STAGE_STATES[scan.state]} iconOnly /></span>
      <span class="row grow words">
        <span><Visible text={scan.folder ? `${scan.tool} in ${scan.folder}` : scan.tool} oneLine /></span>
        <span class="note verbatim"><Ticked text={outcome(scan)} /></span>
      </span>
    {/snippet}
    {#if scan.new.length || scan.suppressions.length || scan.output}
      <Fold {summary} open={scan.state === "failed" || scan.state === "suspect"}>
        {#each scan.new as { path, line, rule, severity, message }, place (place)}
          <div>
            <p class="verbatim"><Ticked text={message} /></p>
            <p class="note verbatim"><Visible text="{path}{line ? `:${line}` : ''} · {rule} · {severity}" /></p>
          </div>
        {/each}
        {#if more > 0}<p class="note">and {more} more</p>{/if}
        {#each scan.suppressions as where, place (place)}
          <p class="verbatim">Silenced at <code><Visible text={where} /></code></p>
        {/each}
        {#if scan.output}<Output text={scan.output} fromEnd />{/if}
      </Fold>
    {:else}
      <p class="row line">{@render summary()}</p>
    {/if}
  {/each}
</section>

<style>
  .words {
    flex-wrap: wrap;
    row-gap: 0;
    padding-block: 0.125rem;
  }
  .line {
    min-height: 1.75rem;
    color: var(--ink-soft);
  }
</style>
