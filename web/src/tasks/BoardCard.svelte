<!-- @component A task, or a whole race, in a line of the board. -->
<script lang="ts">
  import Flag from "@lucide/svelte/icons/flag";
  import Workflow from "@lucide/svelte/icons/workflow";
  import type { Card } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { MARKS } from "../lib/status";
  import { when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import Elapsed from "./Elapsed.svelte";

  let { card }: { card: Card } = $props();
</script>

<li>
  <a href="{HERE}/{card.is_race ? 'races' : card.is_plan ? 'plans' : 'tasks'}/{card.id}" data-focus={card.id}>
    <span class="row">
      {#if card.is_race}<Flag class="faint" role="img" aria-label="Race" />{/if}
      {#if card.is_plan}<Workflow class="faint" role="img" aria-label="Plan" />{/if}
      <strong class="truncate"><Visible text={card.title} oneLine /></strong>
    </span>
    <span class="row end"><StatusMark status={MARKS[card.status]} /></span>
    <span class="truncate line">
      <Ticked text={card.text} />{#if card.check}: <code><Visible text={card.check} oneLine /></code>{/if}
    </span>
    <span class="row note facts">
      <span>{deck.projects.get(card.project)?.name}</span>
      {#each card.runners as runner, index (index)}
        <span class="row runner">
          {#if card.is_race}<StatusMark status={MARKS[runner.status]} iconOnly />{/if}{runner.name}
        </span>
      {/each}
      <span>{when(card.created)}</span>
    </span>
    <span class="row note end"><Elapsed began={card.began} seconds={card.seconds} /></span>
  </a>
</li>

<style>
  a {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0 0.75rem;
    padding: 0.5rem 0.75rem;
    color: inherit;
    outline-offset: -2px;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
  }
  strong {
    font-weight: 550;
  }
  .line {
    grid-column: 1 / -1;
    color: var(--ink-soft);
  }
  .end {
    justify-content: end;
  }
  .facts {
    flex-wrap: wrap;
    gap: 0 0.75rem;
  }
  .runner {
    gap: 0.25rem;
    :global(.lucide) {
      width: 12px;
      height: 12px;
    }
  }
</style>
