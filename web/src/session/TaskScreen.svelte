<!-- @component A task's address shows its session, with the task in the panel. -->
<script lang="ts">
  import type { Task } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import Missing from "./Missing.svelte";
  import SessionScreen from "./SessionScreen.svelte";

  let { id }: { id: string } = $props();
  const found = new Latest<Task>();
  const sessionId = $derived(found.value?.session);

  $effect(() => {
    if (deck.online) void found.load(deck.call("tasks/get", { id }));
  });
</script>

{#if sessionId}
  <SessionScreen id={sessionId} taskId={found.value?.id} />
{:else if found.problem}
  <Missing problem={found.problem} />
{/if}
