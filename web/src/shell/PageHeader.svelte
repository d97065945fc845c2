<!-- @component The line at the top of a page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import DrawerButton from "./DrawerButton.svelte";

  interface Props {
    title: string;
    /** The page is about all hosts. */
    everywhere?: boolean;
    /** What follows the title, where `children` stand at the far end. */
    beside?: Snippet;
    children?: Snippet;
  }

  let { title, everywhere, beside, children }: Props = $props();
</script>

<header class="row bar">
  <DrawerButton {everywhere} />
  <div class="row grow">
    <h1 class="truncate">{title}</h1>
    {@render beside?.()}
  </div>
  {@render children?.()}
</header>

<style>
  header {
    border-bottom: var(--border);
    @media (width < 48rem) {
      gap: 0.25rem;
    }
  }
  div {
    gap: 1rem;
  }
  h1 {
    font-size: var(--text-body);
  }
</style>
