<!-- @component A task's contract, what it has spent of it, and what was enforced. -->
<script lang="ts">
  import type { Explanation, Task } from "../lib/api/types";
  import { count, duration, money } from "../lib/text/format";
  import CopyButton from "../ui/CopyButton.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import Elapsed from "./Elapsed.svelte";

  let { task, explanation }: { task: Task; explanation: Explanation } = $props();
  const { contract, spent } = $derived(task);
  const { limits } = $derived(contract);
  const lists = $derived([
    { name: "Checks", items: contract.checks },
    { name: "Hidden checks", items: contract.hidden },
    { name: "May change", items: contract.allowed },
    { name: "Setup", items: contract.setup?.recipe.setup ?? [] },
  ]);
  const outOf = (limit: string | 0 | null) => (limit ? ` of ${limit}` : "");
</script>

{#if explanation.confinement.length}
  <section class="stack" aria-label="Sandbox">
    <h2 class="label">Sandbox</h2>
    {#each explanation.confinement as text, index (index)}<p class="verbatim"><Ticked {text} /></p>{/each}
  </section>
{/if}
<section class="stack" aria-label="Contract">
  <h2 class="label">Contract</h2>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <p class="verbatim request" tabindex="0"><Visible text={contract.request} /></p>
  <dl class="pairs">
    {#each lists.filter(({ items }) => items.length) as { name, items } (name)}
      <dt>{name}</dt>
      {#each items as text, index (index)}<dd><code class="verbatim"><Visible {text} /></code></dd>{/each}
    {/each}
    <dt>Base</dt>
    <dd><code title={contract.base}>{contract.base.slice(0, 10)}</code></dd>
    {#if task.digest}
      <dt>Digest</dt>
      <dd class="row digest">
        <code title={task.digest}>{task.digest.slice(0, 16)}</code><CopyButton
          text={task.digest}
          label="Copy the digest"
        />
      </dd>
    {/if}
  </dl>
  {#each explanation.notes as text, index (index)}<p class="note verbatim"><Visible {text} /></p>{/each}
</section>
<section class="stack" aria-label="Spent">
  <h2 class="label">Spent</h2>
  <dl class="pairs">
    {#if limits.passes}
      <dt>Passes</dt>
      <dd>{task.passes} of {limits.passes}</dd>
    {/if}
    <dt>Time</dt>
    <dd>
      {#if task.progress?.began || spent.seconds}<Elapsed began={task.progress?.began} seconds={spent.seconds} />
      {:else}0s{/if} of {duration(limits.seconds)}
    </dd>
    {#if spent.tokens || limits.tokens}
      <dt>Tokens</dt>
      <dd>
        {spent.tokens?.toLocaleString("en") ?? "Not reported,"}{outOf(limits.tokens && count(limits.tokens, "token"))}
      </dd>
    {/if}
    {#if spent.cost || limits.cost}
      <dt>Cost</dt>
      <dd>
        {spent.cost === null ? "Not reported," : money(spent.cost, spent.currency)}{outOf(
          limits.cost && money(limits.cost, spent.currency),
        )}
      </dd>
    {/if}
  </dl>
</section>

<style>
  .request {
    max-height: 12rem;
    overflow-y: auto;
  }
  dl {
    --names: 6rem;
    column-gap: 0.5rem;
    font-variant-numeric: tabular-nums;
  }
  .digest {
    gap: 0.125rem;
    height: 1lh;
  }
</style>
