<script lang="ts">
  import type { Project } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import Lazy from "../ui/Lazy.svelte";

  let { project }: { project: Project } = $props();
  let asking = $state(false);
  const ask = () => (asking = true);

  offer("project.remove", ask, () => deck.online);
</script>

<button class="link" disabled={!deck.online} onclick={ask}>Remove this project…</button>
{#if asking}
  <Lazy
    load={() => import("../archive/RemoveProjectDialog.svelte")}
    props={{ project, onclose: () => (asking = false) }}
    what="the project's removal"
    modal
  />
{/if}
