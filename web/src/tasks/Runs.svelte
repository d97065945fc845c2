<!-- @component Every run of a verification, with its output. -->
<script lang="ts">
  import type { Verification } from "../lib/api/types";
  import Visible from "../ui/Visible.svelte";
  import CheckList from "./CheckList.svelte";

  let { verification: found }: { verification: Verification } = $props();
  const runs = $derived([
    { title: "On this work", results: found.results },
    { title: "Once more", results: found.reruns },
    { title: "Hidden from the agent", results: found.hidden_results },
    { title: "With the base's own tests and settings", results: found.base_results, restored: found.restored },
    { title: `On the base${found.baseline_reused ? ", in an earlier run" : ""}`, results: found.baseline, aside: true },
    { title: "This work's tests on the base's code", results: found.without_change, aside: true },
  ]);
</script>

{#each runs.filter(({ results }) => results.length) as { title, results, restored, aside } (title)}
  <div role="group" aria-label={title}>
    <p class="note verbatim">
      {title}{#if restored}: <Visible text={restored.join(", ")} oneLine />{/if}
    </p>
    <CheckList {results} {aside} />
  </div>
{/each}
