<!-- @component In the place of a part of the page that could not be fetched. -->
<script lang="ts">
  import { failed } from "../lib/api/problems";
  import ProblemBox from "../ui/ProblemBox.svelte";

  const { problem } = failed("This view could not be loaded.", "Reload the page once Splashdeck is reachable.");
</script>

<div><ProblemBox {problem} /></div>

<style>
  div {
    padding: 1rem;
  }
</style>
