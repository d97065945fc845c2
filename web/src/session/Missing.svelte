<script lang="ts">
  import type { Problem } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import DrawerButton from "../shell/DrawerButton.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { problem }: { problem: Problem } = $props();
</script>

<div class="row bar"><DrawerButton /></div>
<div class="column"><ProblemBox {problem}><a class="button" href="{HERE}/">Go to the start</a></ProblemBox></div>

<style>
  .column {
    margin-top: 20dvh;
  }
</style>
