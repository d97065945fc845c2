<!-- @component Asks what a fork is for and where it works, then opens it. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { isBusy } from "../lib/status";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import Dialog from "../ui/Dialog.svelte";

  let { session, onclose }: { session: Session; onclose: () => void } = $props();
  const action = new Action();
  const canWorktree = $derived(Boolean(session.worktree ?? deck.projects.get(session.project)?.repository));
  let review = $state(false);
  let wantsWorktree = $state<boolean>();
  // Another approach would overwrite the first, while a review changes nothing.
  const worktree = $derived(canWorktree && (wantsWorktree ?? !review));
  let open = true;

  async function fork() {
    const purpose = review ? "review" : "approach";
    const made = (await deck.call("sessions/fork", { id: session.id, purpose, worktree, ask_trust: true })).session;
    if (!open) return;
    onclose();
    view.go(`/sessions/${made.id}${made.reviews ? "?panel=review" : ""}`);
  }

  $effect(() => () => (open = false));
</script>

<Dialog title="Fork the session" verb="Fork" {action} ready={!isBusy(session)} onsubmit={fork} {onclose}>
  <fieldset>
    <legend class="label">What for</legend>
    <div class="frame">
      <ChoiceRow group="purpose" label="Another approach" checked={!review} onchange={() => (review = false)}>
        {session.agent_name} goes on from here in a new session. This one stays as it is.
      </ChoiceRow>
      <ChoiceRow group="purpose" label="A review" checked={review} onchange={() => (review = true)}>
        A request for a review is prepared for you to send. Its findings can be sent back here.
      </ChoiceRow>
    </div>
  </fieldset>
  <fieldset>
    <legend class="label">Where it works</legend>
    <div class="frame">
      <ChoiceRow
        group="place"
        label="In a worktree of its own"
        checked={worktree}
        disabled={!canWorktree}
        onchange={() => (wantsWorktree = true)}
      >
        {canWorktree
          ? "It begins with a copy of the files, uncommitted work included and ignored files left out."
          : "Needs a git repository."}
      </ChoiceRow>
      <ChoiceRow group="place" label="In the same folder" checked={!worktree} onchange={() => (wantsWorktree = false)}>
        Both sessions edit the same files.
      </ChoiceRow>
    </div>
  </fieldset>
  {#if action.busy}
    <p class="row note" role="status"><LoaderCircle class="spin" /> Forking…</p>
  {:else if isBusy(session)}
    <p class="note" role="status">The session can be forked once {session.agent_name} is at rest.</p>
  {/if}
</Dialog>
