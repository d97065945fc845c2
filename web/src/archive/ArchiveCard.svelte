<!-- @component Offers archiving, restoring and deleting, and says when a session is archived or its worktree damaged. -->
<script lang="ts">
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";

  const desk = useDesk();
  const action = new Action();
  const { id, archived, preparation } = $derived(desk.session);
  const inUse = $derived(Boolean(desk.session.worktree && !archived));
  const damage = new Live(
    () => inUse && (desk.revision || false),
    () => deck.call("archive/damage", { id }),
  );
  const damaged = $derived(inUse ? damage.value : null);
  const free = $derived(deck.online && !action.busy && !archived?.moving);
  let deleting = $state(false);

  const restore = () =>
    action.run(async () => {
      await deck.call("archive/restore", { id });
      await damage.refresh();
      desk.compose("");
    });

  offer(
    "session.archive",
    () => desk.showConversation().then(() => action.run(() => deck.call("archive/put", { id }))),
    () => free && !archived,
  );
  offer("session.restore", restore, () => free && Boolean(archived || damaged));
  offer(
    "session.delete",
    () => (deleting = true),
    () => free,
  );
</script>

{#if archived || damaged || action.problem || (preparation?.state === "skipped" && preparation.problem)}
  <Lazy load={() => import("./Standing.svelte")} props={{ action, damaged, restore }} what="the session's state" />
{/if}
{#if deleting}
  <Lazy
    load={() => import("./DeleteDialog.svelte")}
    props={{ id, onclose: () => (deleting = false) }}
    what="the list of what would be deleted"
    modal
  />
{/if}
