<script lang="ts">
  import type { Session, TurnEnd } from "../lib/api/types";
  import { OUTCOMES } from "../lib/status";
  import { duration } from "../lib/text/format";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";

  let { session, end, last }: { session: Session; end: TurnEnd; last: boolean } = $props();
  const status = $derived(OUTCOMES[end.outcome]);
  // The session's own problem stands just below, with its ways out.
  const repeated = $derived(
    last && (session.limit || (!session.connected && session.problem?.message === end.problem?.message)),
  );
</script>

<div class="stack">
  <p class="row note">
    {#if status}<StatusMark {status} />{/if}
    {#if end.seconds}<span>
        {status ? "after" : "Finished in"}
        {duration(end.seconds)}
      </span>{:else if !status}Finished{/if}
  </p>
  {#if !repeated}<ProblemBox problem={end.problem} tone={status?.tone} live={false} />{/if}
</div>

<style>
  p::after {
    content: "";
    flex: 1;
    border-top: var(--border);
  }
</style>
