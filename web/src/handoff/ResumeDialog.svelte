<!-- @component Asks when a session that stopped at a usage limit is to go on. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import { fieldTime, moment } from "./times";

  const HOUR = 3_600_000;

  let { session, onclose }: { session: Session; onclose: () => void } = $props();
  const action = new Action();
  const known = untrack(() => session.limit?.resume ?? session.limit?.resets);
  let time = $state(fieldTime(known ? Math.max(Date.parse(known), Date.now()) : Date.now() + HOUR));
  const schedule = () => deck.call("limit/resume", { id: session.id, at: new Date(time).toISOString() }).then(onclose);
</script>

<Dialog title="Resume later" verb="Schedule" {action} ready={time !== ""} onsubmit={schedule} {onclose}>
  <label class="stack">
    <span class="label">Go on at</span>
    <input class="field" type="datetime-local" max="9999-12-31T23:59" bind:value={time} />
  </label>
  <p class="note">
    {#if session.limit?.resets}
      The limit resets at {moment(session.limit.resets)}.
    {:else}
      {session.agent_name} did not say when its limit resets.
    {/if}
    The agent is told once to go on, with the permissions of the turn that stopped.
    {#if deck.standings.session(session).resume_lands}If its work then passes, it lands.{/if}
  </p>
</Dialog>
