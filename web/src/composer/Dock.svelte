<!-- @component Where the user speaks: the request that waits for them, and the composer. -->
<script lang="ts">
  import { view } from "../lib/state/view.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Composer from "./Composer.svelte";
  import PermissionCard from "./PermissionCard.svelte";

  const desk = useDesk();
  const { session, controls, transcript } = $derived(desk);
  const request = $derived(transcript.pending[0]);
  let card = $state<PermissionCard>();

  function onsent() {
    // A task's page is a record of that task, which new work moves past.
    if (desk.pinned) view.go(`/sessions/${session.id}`);
    else desk.followOutput();
  }
</script>

{#if request?.type === "permission"}
  {#key request.id}
    <PermissionCard bind:this={card} {session} {request} others={transcript.pending.length - 1} />
  {/key}
{/if}
<Composer {session} {controls} {onsent} onescape={() => card?.focus()} />
