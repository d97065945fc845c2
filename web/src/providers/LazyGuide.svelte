<script lang="ts" module>
  import type { Problem } from "../lib/api/types";

  /** Whether the guide is the way out. */
  export const needsProvider = (problem?: Problem | null) => problem?.remedy === "choose_provider";
</script>

<script lang="ts">
  import Lazy from "../ui/Lazy.svelte";

  let { onclose }: { onclose: (chosen: boolean) => void } = $props();
</script>

<Lazy load={() => import("./ProviderGuide.svelte")} props={{ onclose }} what="the setup of a model" modal />
