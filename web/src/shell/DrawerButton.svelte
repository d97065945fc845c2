<script lang="ts">
  import Menu from "@lucide/svelte/icons/menu";
  import { view } from "../lib/state/view.svelte";
</script>

<button class="button quiet icon narrow-only" aria-label="Open the sidebar" onclick={() => (view.drawer = true)}>
  <Menu />
</button>

<style>
  button {
    margin-left: -0.5rem;
  }
</style>
