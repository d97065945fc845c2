<!-- @component Offers archiving, restoring and deleting, and says when a session is archived or its worktree damaged. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import type { Problem } from "../lib/api/types";
  import { useDesk } from "../session/desk.svelte";
  import Lazy from "../ui/Lazy.svelte";

  const desk = useDesk();
  const action = new Action();
  const damage = new Latest<Problem | null>();
  const { id, archived, preparation } = $derived(desk.session);
  const inUse = $derived(Boolean(desk.session.worktree && !archived));
  const damaged = $derived(inUse ? damage.value : null);
  const free = $derived(deck.online && !action.busy && !archived?.moving);
  let deleting = $state(false);

  const look = () => damage.follow(() => deck.call("archive/damage", { id }));
  const restore = () =>
    action.run(async () => {
      await deck.call("archive/restore", { id });
      await look();
      desk.compose("");
    });

  $effect(() => {
    if (inUse && deck.online && desk.revision) untrack(look);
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
  />
{/if}
