<script lang="ts">
  import { untrack } from "svelte";
  import type { Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import Dialog from "../ui/Dialog.svelte";

  let { session, onclose }: { session: Session; onclose: () => void } = $props();
  const action = new Action();
  let title = $state(untrack(() => session.title));
  const rename = () => deck.call("library/rename", { id: session.id, title }).then(onclose);
</script>

<Dialog title="Rename the session" verb="Rename" {action} ready={title.trim() !== ""} onsubmit={rename} {onclose}>
  <label class="stack">
    <span class="label">Title</span>
    <input class="field" autocomplete="off" bind:value={title} onfocus={(event) => event.currentTarget.select()} />
  </label>
  <p class="note">The agent no longer changes a title that you have given.</p>
</Dialog>
