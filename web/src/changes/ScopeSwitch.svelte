<script lang="ts">
  import { useDesk } from "../session/desk.svelte";
  import Segmented from "../ui/Segmented.svelte";

  const SCOPES = [
    { value: "turn", label: "Last turn", title: "What changed in the agent's last turn" },
    { value: "uncommitted", label: "Uncommitted", title: "What differs from the last commit" },
    { value: "branch", label: "Branch", title: "All that changed since the session began, committed or not" },
  ] as const;

  const desk = useDesk();
</script>

<Segmented label="Scope" options={SCOPES} bind:value={desk.scope} />
