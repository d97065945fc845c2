<!-- @component The head of a task's or a race's page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { HERE } from "../lib/state/host";
  import DrawerButton from "../shell/DrawerButton.svelte";
  import Visible from "../ui/Visible.svelte";

  /** `facts` go under the title, and `children` at the end. */
  let { title, facts, children }: { title: string; facts: Snippet; children: Snippet } = $props();
</script>

<header class="row bar">
  <DrawerButton />
  <div class="grow">
    <h1 class="truncate" {title}><Visible text={title} oneLine /></h1>
    <p class="note truncate"><a class="link" href="{HERE}/tasks">Tasks</a> · {@render facts()}</p>
  </div>
  {@render children()}
</header>

<style>
  header {
    border-bottom: var(--border);
  }
  h1 {
    font-size: var(--text-body);
    line-height: 1.35;
  }
  a {
    outline-offset: -2px;
    text-decoration: underline;
    text-decoration-color: var(--line-strong);
  }
</style>
