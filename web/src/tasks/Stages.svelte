<!-- @component The stages of one pass: what each came to, who did it, and what it used. -->
<script lang="ts">
  import type { StageRun } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import { count, duration, money } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import { STAGE_STATES, STAGES } from "./stages";

  let { stages }: { stages: StageRun[] } = $props();

  function used({ state, by, spent: { seconds, tokens, cost, least_cost, currency } }: StageRun): string {
    if (state === "running" || state === "skipped" || state === "not run") return "";
    const least = least_cost ? `at least ${money(least_cost, currency)}` : "cost unknown";
    const figures = [tokens === null ? "" : count(tokens, "token"), cost === null ? least : money(cost, currency)];
    return [duration(seconds), ...(by ? figures : [])].filter(Boolean).join(" · ");
  }
</script>

<ol class="plain-list">
  {#each stages as run (run.stage)}
    {const { stage, state, summary, by, session } = $derived(run)}
    {const status = $derived(STAGE_STATES[state])}
    {const told = $derived([state === "passed" || state === "failed" ? "" : status.label, summary].filter(Boolean))}
    <li>
      <span class="row mark"><StatusMark {status} iconOnly /></span>
      <span class={{ faint: state === "skipped" }}>{STAGES[stage]}</span>
      <span class="verbatim about">
        {#if by}
          {const who = $derived(by.model ? `${by.agent} (${by.model})` : by.agent)}
          {#if session}<a class="link" href="{HERE}/sessions/{session}">{who}</a>{:else}{who}{/if}
        {/if}
        {#if told.length}<span class="note">{by ? "· " : ""}<Ticked text={told.join(": ")} /></span>{/if}
      </span>
      <span class="note used">{used(run)}</span>
    </li>
  {/each}
</ol>

<style>
  li {
    display: grid;
    grid-template-columns: auto 5.5rem minmax(0, 1fr) auto;
    align-items: baseline;
    column-gap: 0.5rem;
    padding-block: 0.25rem;
  }
  .mark {
    align-self: start;
    height: 1lh;
  }
  .about {
    white-space: normal;
  }
  a {
    font-size: inherit;
  }
  .used {
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
  @container (width < 34rem) {
    li {
      grid-template-columns: auto auto minmax(0, 1fr);
    }
    .about {
      grid-area: 2 / 2 / auto / -1;
    }
  }
</style>
