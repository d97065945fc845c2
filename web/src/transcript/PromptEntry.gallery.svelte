<script lang="ts">
  import PromptEntry from "./PromptEntry.svelte";

  const SAMPLES = [
    ["turn", "Make `parse` keep the last field."],
    ["steer", "Leave the tests as they are."],
    ["splashdeck", "The check `pytest` failed. Fix the cause."],
  ] as const;
</script>

{#each SAMPLES as [origin, text], id (id)}
  <PromptEntry prompt={{ type: "message", id, role: "user", text, origin, attachments: [] }} />
{/each}
