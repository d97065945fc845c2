<!-- @component A plan to read. All of it goes to the agents that do the work, so none of it is hidden by markup. -->
<script lang="ts">
  import type { Blueprint } from "../lib/api/types";
  import { view } from "../lib/state/view.svelte";
  import Visible from "../ui/Visible.svelte";
  import { nameOf } from "./parts";

  let { blueprint }: { blueprint: Blueprint } = $props();
  const { requirements, scope, design, tasks, verify } = $derived(blueprint);
  const sought = $derived(view.query.get("task"));
</script>

{#snippet points(title: string, items: string[])}
  {#if items.length}
    <section class="stack">
      <h2 class="label">{title}</h2>
      <ul>
        {#each items as text, index (index)}<li class="verbatim"><Visible {text} /></li>{/each}
      </ul>
    </section>
  {/if}
{/snippet}

{#snippet code(text: string)}<code class="verbatim"><Visible {text} /></code>{/snippet}

{#snippet row(name: string, items: string[])}
  {#if items.length}
    <dt>{name}</dt>
    {#each items as text, index (index)}<dd>{@render code(text)}</dd>{/each}
  {/if}
{/snippet}

<div class="stack document">
  {@render points("Requirements", requirements)}
  {#if scope.includes.length || scope.excludes.length}
    <div class="scope">
      {@render points("In scope", scope.includes)}{@render points("Out of scope", scope.excludes)}
    </div>
  {/if}
  {#if design}
    <section class="stack">
      <h2 class="label">Design</h2>
      <p class="verbatim"><Visible text={design} /></p>
    </section>
  {/if}
  <section class="stack" aria-label="Tasks">
    <h2 class="label">Tasks <span class="faint">· {tasks.length}</span></h2>
    <ol class="frame ruled plain-list">
      {#each tasks as task (task.id)}
        <li class="stack task" tabindex="-1" {@attach (item) => void (task.id === sought && item.focus())}>
          <div class="row head">
            <h3 class="verbatim"><Visible text={nameOf(task)} oneLine /></h3>
            {#if task.title}<span class="faint">{@render code(task.id)}</span>{/if}
            {#each [task.tier, task.agent].filter(Boolean) as term, index (index)}
              <span class="badge" data-tone="plain">{term}</span>
            {/each}
          </div>
          <p class="verbatim"><Visible text={task.prompt} /></p>
          {#if task.depends_on.length || task.paths.length || task.verify.length || task.acceptance.length}
            <dl class="pairs">
              {@render row("After", task.depends_on.length ? [task.depends_on.join(", ")] : [])}
              {@render row("Files", task.paths.length ? [task.paths.join(", ")] : [])}
              {@render row("Checks", task.verify)}
              {#if task.acceptance.length}<dt>Acceptance</dt>{/if}
              {#each task.acceptance as { statement, command }, index (index)}
                <dd class="stack fact">
                  <span class="verbatim"><Visible text={statement} /></span>
                  <span class="note">
                    {#if command}{@render code(command)}{:else}No command checks this.{/if}
                  </span>
                </dd>
              {/each}
            </dl>
          {/if}
        </li>
      {/each}
    </ol>
  </section>
  {#if verify.length}
    <section class="stack">
      <h2 class="label">Checks of the whole</h2>
      {#each verify as text, index (index)}{@render code(text)}{/each}
    </section>
  {/if}
</div>

<style>
  .document {
    gap: 1.25rem;
  }
  section {
    align-content: start;
    gap: 0.375rem;
  }
  ul {
    padding-left: 1.125rem;
  }
  .scope {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: 1.25rem;
  }
  .task {
    gap: 0.25rem;
    padding: 0.625rem 0.75rem;
    outline-offset: -2px;
    &:focus {
      background: var(--hover);
    }
  }
  .head {
    flex-wrap: wrap;
    align-items: baseline;
    row-gap: 0;
  }
  dl {
    --names: 5.25rem;
    gap: 0.125rem 0.5rem;
  }
  dt {
    font-size: var(--text-small);
  }
  .fact {
    gap: 0;
  }
</style>
