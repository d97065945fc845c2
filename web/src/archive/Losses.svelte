<!-- @component What a deletion discards, and what it leaves. -->
<script lang="ts">
  import type { Deletion } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";
  import { size } from "./sizes";

  let { plan }: { plan: Deletion } = $props();
</script>

<p class="verbatim">Deleting <strong>{plan.title || "this session"}</strong> cannot be undone. It discards:</p>
<ul class="plain-list frame ruled goes" aria-label="What is discarded">
  {#each plan.goes as loss (loss)}
    <li>
      <div class="row">
        <span class="grow">{loss.what}</span>
        {#if loss.size !== null}<span class="note size">{size(loss.size)}</span>{/if}
      </div>
      {#each loss.items as item, index (index)}<p class="mono note verbatim item">
          <Visible text={item} oneLine />
        </p>{/each}
      {#if loss.more}<p class="note item">and {loss.more.toLocaleString("en")} more</p>{/if}
    </li>
  {/each}
</ul>
{#if plan.stays.length}<p class="note verbatim">{plan.stays.join(" ")}</p>{/if}

<style>
  strong {
    font-weight: 550;
  }
  .goes {
    flex: none;
  }
  li {
    padding: 0.375rem 0.625rem;
  }
  .size {
    flex: none;
  }
  .item {
    padding-left: 0.75rem;
  }
</style>
