<!-- @component What a critic made of a revision, the gravest first. -->
<script lang="ts">
  import type { Concern, Revision } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import type { Tone } from "../lib/status";
  import Visible from "../ui/Visible.svelte";

  const SEVERITIES: [Concern["severity"], string, Tone][] = [
    ["critical", "Critical", "bad"],
    ["high", "High", "bad"],
    ["medium", "Medium", "warn"],
    ["low", "Low", "plain"],
  ];

  /** `awaited` says that the critic is reading it now. */
  let { revision, awaited = false }: { revision: Revision; awaited?: boolean } = $props();
  const { critique } = $derived(revision);
</script>

<section class="stack" aria-label="Critique">
  <h2 class="label">
    Critique {#if critique}<span class="faint">· by {critique.agent}</span>{/if}
    {#if critique?.session}<span class="faint">·</span>
      <a class="link" href="{HERE}/sessions/{critique.session}">Its conversation</a>{/if}
  </h2>
  {#if critique}
    <p class="verbatim"><Visible text={critique.summary} /></p>
    {#if critique.concerns.length}
      <ul class="frame ruled plain-list">
        {#each SEVERITIES as [level, label, tone] (level)}
          {#each critique.concerns.filter(({ severity }) => severity === level) as concern, index (index)}
            <li class="stack">
              <p class="row note">
                <span class="badge" data-tone={tone}>{label}</span>
                {concern.category}
                {#if concern.task}<code class="truncate"><Visible text={concern.task} oneLine /></code>{/if}
              </p>
              <h3 class="verbatim"><Visible text={concern.title} /></h3>
              {#if concern.detail}<p class="verbatim"><Visible text={concern.detail} /></p>{/if}
              {#if concern.mitigation}
                <p class="verbatim"><span class="faint">To mend it:</span> <Visible text={concern.mitigation} /></p>
              {/if}
            </li>
          {/each}
        {/each}
      </ul>
    {:else}
      <p class="faint">The critic raised no concern.</p>
    {/if}
  {:else}
    <p class="faint">{awaited ? "The critic is reading this revision." : "This revision was not critiqued."}</p>
  {/if}
  {#if revision.overridden}
    <p class="toned" data-tone="warn">You approved it {critique ? "against this critique" : "without a critique"}.</p>
  {/if}
</section>

<style>
  section {
    align-content: start;
    gap: 0.375rem;
  }
  li {
    gap: 0.25rem;
    padding: 0.625rem 0.75rem;
  }
</style>
