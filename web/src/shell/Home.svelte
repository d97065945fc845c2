<script lang="ts">
  import { deck } from "../lib/state/deck.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import DrawerButton from "./DrawerButton.svelte";
  import Overview from "./Overview.svelte";

  let { projectId }: { projectId: string | null } = $props();
</script>

<div class="row bar"><DrawerButton /></div>
<div class="home">
  <div class="stack">
    {#if deck.sessions.size}
      <Overview {projectId} />
    {:else}
      <Lazy load={() => import("./FirstRun.svelte")} props={{ projectId }} what="the first steps" />
    {/if}
  </div>
</div>

<style>
  .home {
    min-height: 0;
    overflow-y: auto;
    padding: 0 1.25rem 3rem;
  }
  .stack {
    gap: 1.5rem;
    max-width: 36rem;
    margin-inline: auto;
  }
</style>
