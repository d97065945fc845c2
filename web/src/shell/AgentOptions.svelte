<!-- @component Agents as the options of a list. -->
<script lang="ts">
  import type { AgentReport } from "../lib/api/types";

  let { agents }: { agents: AgentReport[] } = $props();
</script>

{#each agents as { id, name, source } (id)}
  <option value={id}>{name}{source === "npx" ? " (fetched by npx)" : ""}</option>
{/each}
