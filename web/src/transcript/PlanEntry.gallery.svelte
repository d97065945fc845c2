<script lang="ts">
  import type { PlanItem } from "../lib/api/types";
  import PlanEntry from "./PlanEntry.svelte";

  const items: PlanItem[] = [
    { text: "Find where the field is lost", status: "completed" },
    { text: "Keep the unread tail", status: "in_progress" },
    { text: "Add a test", status: "pending" },
  ];
</script>

<PlanEntry plan={{ type: "plan", id: 1, items }} />
