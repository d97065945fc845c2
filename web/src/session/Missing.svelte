<script lang="ts">
  import type { Problem } from "../lib/api/types";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { problem }: { problem: Problem } = $props();
</script>

<div class="column"><ProblemBox {problem}><a class="button" href="/">Go to the start</a></ProblemBox></div>

<style>
  div {
    margin-top: 20dvh;
  }
</style>
