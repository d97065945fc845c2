<!-- @component A verification in a small space: what its reason does not say, the tests, and the checks. -->
<script lang="ts">
  import type { Verification } from "../lib/api/types";
  import CheckList from "./CheckList.svelte";
  import Findings, { beyond } from "./Findings.svelte";
  import TestGroups from "./TestGroups.svelte";

  /** `reason` is the one shown above it. */
  let { found, reason, folded = false }: { found: Verification; reason: string; folded?: boolean } = $props();
</script>

<Findings findings={beyond(reason, found.findings)} />
<div><TestGroups verification={found} /><CheckList results={found.results} {folded} /></div>
