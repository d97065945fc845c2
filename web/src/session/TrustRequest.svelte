<!-- @component What a project's file or its extensions would do, for the user to read before trusting it. -->
<script lang="ts">
  import ShieldAlert from "@lucide/svelte/icons/shield-exclamation-point";
  import type { Snippet } from "svelte";
  import type { ProjectExtensions, ProjectFile } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";

  /** `children` are the buttons. */
  let { file, children }: { file: ProjectFile | ProjectExtensions; children: Snippet } = $props();
  const isFile = $derived("recipe" in file);
  const parts = $derived(
    "recipe" in file
      ? [
          { title: "Copies these ignored files from your checkout", items: file.recipe.copy },
          { title: "Runs in each new worktree, and before checks", items: file.recipe.setup },
          { title: "Runs as checks", items: file.recipe.verify },
          { title: "Runs as security scans", items: file.recipe.scan },
        ]
      : file.asks.map(({ title, items }) => ({ title: `Asks to ${title}`, items })),
  );
</script>

<section class="stack" data-tone="warn" aria-label={isFile ? "Project file" : "Project extensions"}>
  <div class="row">
    <span class="row toned"><ShieldAlert /></span><strong>
      Trust this project's {isFile ? "file" : "extensions"}?
    </strong>
  </div>
  <div class="stack recipe">
    <p class="mono verbatim"><Visible text={file.path} oneLine /></p>
    {#each parts.filter(({ items }) => items.length) as { title, items } (title)}
      <span class="label">{title}</span>
      <ul class="frame ruled plain-list mono">
        {#each items as text, index (index)}<li class="verbatim"><Visible {text} /></li>{/each}
      </ul>
    {/each}
  </div>
  {#if file.masked}
    <p class="toned">Part of it looks like a secret and is hidden here. Read the file itself first.</p>
  {/if}
  <div class="row wrap">
    {@render children()}
    <span class="note">
      {isFile ? "Its commands" : "Hooks and servers"} run as you, outside any sandbox. If they change, you are asked again.
    </span>
  </div>
</section>

<style>
  /* The buttons scroll with the commands, so that none can be passed over unseen. */
  section {
    grid-auto-rows: max-content;
    max-height: 60dvh;
    overflow-y: auto;
    padding: 0.75rem;
    border: 1px solid var(--tone-line);
    border-radius: var(--radius-large);
    background: var(--tone-wash);
  }
  strong {
    font-weight: 550;
  }
  .recipe {
    gap: 0.375rem;
  }
  .recipe p,
  .note {
    color: var(--ink-soft);
  }
  li {
    padding: 0.3125rem 0.625rem;
  }
</style>
