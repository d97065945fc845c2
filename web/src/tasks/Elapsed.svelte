<!-- @component The time since `began`, ticking, or else the `seconds` that it took. -->
<script lang="ts">
  import { duration } from "../lib/text/format";

  let { began, seconds = 0 }: { began: string | null | undefined; seconds?: number } = $props();
  let now = $state(Date.now());

  $effect(() => {
    if (!began) return;
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });
</script>

{#if began}
  <span role="timer">{duration(Math.max(0, Math.floor((now - Date.parse(began)) / 1000))).replace(".0", "")}</span>
{:else if seconds}
  <span>{duration(seconds)}</span>
{/if}
