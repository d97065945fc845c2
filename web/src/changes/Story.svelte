<!-- @component A task's evidence in plain words, in the order in which it was gathered. -->
<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import type { Explanation, Task } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import Fold from "../ui/Fold.svelte";
  import Output from "../ui/Output.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Ticked from "../ui/Ticked.svelte";

  let { task, open }: { task: Task; open: boolean } = $props();
  const explanation = new Latest<Explanation>();

  function load() {
    if (deck.online) void explanation.load(deck.call("tasks/explain", { id: task.id }));
  }
</script>

<div class="story">
  <Fold {open}>
    {#snippet summary()}<ListChecks /> Story of task <code>{task.id}</code>{/snippet}
    <ol class="plain-list" aria-label="Story" {@attach load}>
      {#each explanation.value?.story ?? [] as { at, text, detail }, index (index)}
        <li>
          {#snippet step()}
            <span class="grow verbatim step" title={new Date(at).toLocaleString()}><Ticked {text} /></span>
          {/snippet}
          {#if detail}<Fold summary={step}><Output text={detail} /></Fold>{:else}<p class="row">
              {@render step()}
            </p>{/if}
        </li>
      {/each}
    </ol>
    <ProblemBox problem={explanation.problem} />
  </Fold>
</div>

<style>
  .story {
    --fold-indent: 7px;
    --output-height: 12rem;
  }
  li {
    position: relative;
    --fold-indent: 0;
    padding-left: 1rem;
    border-left: 1px solid var(--line-strong);
    &::before {
      content: "";
      position: absolute;
      top: 0.6875rem;
      left: -4px;
      width: 7px;
      height: 7px;
      border-radius: 50%;
      background: var(--ink-faint);
      box-shadow: 0 0 0 3px var(--sunken);
    }
    &:last-child {
      border-color: transparent;
    }
  }
  p {
    color: var(--ink-soft);
  }
  .step {
    padding-block: 0.25rem;
  }
</style>
