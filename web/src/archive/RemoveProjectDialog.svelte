<!-- @component Says what removing a project does, and does it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Project } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { count, fromHome } from "../lib/text/format";
  import Dialog from "../ui/Dialog.svelte";

  let { project, onclose }: { project: Project; onclose: () => void } = $props();

  // The page behind may go on to another project before the reply comes.
  const { id, name, folder } = untrack(() => project);
  const close = untrack(() => onclose);
  const action = new Action();
  const sessions = $derived(deck.counts[id] ?? 0);

  async function remove() {
    await deck.call("projects/remove", { project: id });
    close();
    if (view.route.page === "home") view.replace("/");
  }
</script>

<Dialog title="Remove the project" verb="Remove" {action} onsubmit={remove} {onclose}>
  <p class="verbatim">
    <strong>{name}</strong> leaves the sidebar. Your files in {fromHome(deck.home, folder)} are not touched.
  </p>
  {#if sessions}
    <p>
      Its {count(sessions, "session")} will be archived, with every branch and all uncommitted work, and can still be found
      in the library.
    </p>
  {/if}
  <p class="note">To bring it back, add the folder again, or restore one of its sessions.</p>
</Dialog>

<style>
  p {
    white-space: normal;
  }
  strong {
    font-weight: 550;
  }
</style>
