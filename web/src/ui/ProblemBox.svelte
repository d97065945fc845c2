<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
  import type { Snippet } from "svelte";
  import { withButtons } from "../lib/api/hints";
  import type { Problem } from "../lib/api/types";
  import type { Tone } from "../lib/status";
  import Output from "./Output.svelte";
  import Ticked from "./Ticked.svelte";

  interface Props {
    problem: Problem | null;
    tone?: Tone;
    /** False for a record of the past, which a screen reader should not announce. */
    live?: boolean;
    /** Buttons that offer a way out. */
    children?: Snippet;
  }

  let { problem, tone = "bad", live = true, children }: Props = $props();
</script>

{#if problem}
  <div class="problem" data-tone={tone} role={live ? "alert" : undefined}>
    <span class="toned"><CircleAlert /></span>
    <div class="stack grow">
      <div class="verbatim">
        <strong><Ticked text={problem.message} /></strong>{#if problem.hint}<p>
            <Ticked hint text={withButtons(problem.hint)} />
          </p>{/if}
      </div>
      {#if problem.detail}<Output text={problem.detail} fromEnd />{/if}
      {#if children}<div class="row wrap">{@render children()}</div>{/if}
    </div>
  </div>
{/if}

<style>
  .problem {
    --output-height: 8rem;
    display: flex;
    gap: 0.5rem;
    padding: 0.625rem 0.75rem;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius);
    background: var(--tone-wash);
    text-align: start;
  }
  .toned {
    display: flex;
    padding-top: 2px;
  }
  strong {
    font-weight: 550;
  }
  p {
    color: var(--ink-soft);
  }
</style>
