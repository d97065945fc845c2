<!-- @component A task's evidence in plain words, in the order in which it was gathered. -->
<script lang="ts">
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import type { Explanation, Task } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { when } from "../lib/text/format";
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
        <li class="stack">
          <p class="row">
            <span class="grow verbatim"><Ticked {text} /></span> <time class="note" datetime={at}>{when(at)}</time>
          </p>
          {#if detail}<Output text={detail} />{/if}
        </li>
      {/each}
    </ol>
    <ProblemBox problem={explanation.problem} />
  </Fold>
</div>

<style>
  .story {
    --fold-indent: 7px;
    --output-height: 7rem;
  }
  li {
    position: relative;
    gap: 0.25rem;
    padding: 0 0 0.625rem 1rem;
    border-left: 1px solid var(--line-strong);
    &::before {
      content: "";
      position: absolute;
      top: 0.4375rem;
      left: -4px;
      width: 7px;
      height: 7px;
      border-radius: 50%;
      background: var(--ink-faint);
      box-shadow: 0 0 0 3px var(--sunken);
    }
    &:last-child {
      padding-bottom: 0;
      border-color: transparent;
    }
  }
  p {
    align-items: baseline;
  }
</style>
