<script lang="ts">
  import type { Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import Output from "../ui/Output.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { session }: { session: Session } = $props();
  const { id, state: standing } = $derived(session);
  const text = new Latest<string>();
  const load = () => text.load(deck.call("sessions/diagnostics", { id }));

  $effect(() => {
    if (deck.online && standing) void load();
  });
</script>

<section class="stack" aria-label="Diagnostics">
  <div class="row">
    <h2 class="label grow">The agent's recent error output</h2>
    <button class="link" disabled={!deck.online} onclick={load}>Refresh</button>
  </div>
  {#if text.value}<Output text={text.value} fromEnd />{:else if text.value === ""}<p class="faint">
      There is none.
    </p>{/if}
  <ProblemBox problem={text.problem} />
</section>
