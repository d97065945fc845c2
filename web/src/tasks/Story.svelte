<!-- @component A task's evidence in plain words, in the order in which it was gathered. -->
<script lang="ts">
  import type { Step } from "../lib/api/types";
  import Fold from "../ui/Fold.svelte";
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";

  let { story }: { story: Step[] } = $props();
</script>

<ol class="plain-list" aria-label="Story">
  {#each story as { at, text, detail }, index (index)}
    <li>
      {#snippet step()}
        <span class="grow verbatim step" title={new Date(at).toLocaleString()}><Ticked {text} /></span>
      {/snippet}
      {#if detail}<Fold summary={step}><Output text={detail} /></Fold>{:else}<p class="row">{@render step()}</p>{/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    margin-left: 7px;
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
      box-shadow: 0 0 0 3px var(--page);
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
