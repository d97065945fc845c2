<!-- @component How a session's latest task stands. -->
<script lang="ts">
  import type { Task } from "../lib/api/types";
  import { HERE } from "../lib/state/host";
  import { isRunning } from "../lib/status";
  import Gist from "../tasks/Gist.svelte";
  import Verdict from "../tasks/Verdict.svelte";

  let { task }: { task: Task } = $props();
  const found = $derived(isRunning(task) || task.landing ? null : task.verification);
</script>

<Verdict {task}><a class="link" href="{HERE}/tasks/{task.id}">Evidence</a></Verdict>
{#if found}
  {#if task.stale}<p class="label">The last run, on earlier content</p>{/if}
  {#key found.at}<Gist {found} reason={task.reason} />{/key}
{/if}
