<!-- @component Offers "Manage history", and says when the agent has more, or the session is read-only. -->
<script lang="ts">
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";

  const desk = useDesk();
  const { newer, deleted } = $derived(desk.session.history);
  let managing = $state(false);
  offer(
    "session.history",
    () => (managing = true),
    () => deck.online,
  );
</script>

{#if (newer || deleted || desk.session.lent) && !desk.session.archived}
  <Lazy load={() => import("./Standing.svelte")} what="the history's state" />
{/if}
{#if managing}
  <Lazy
    load={() => import("./ManageDialog.svelte")}
    props={{ onclose: () => (managing = false) }}
    what="the history"
    modal
  />
{/if}
