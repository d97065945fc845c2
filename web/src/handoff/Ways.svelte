<!-- @component The ways on from a usage limit: a resume, or a handoff. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Session } from "../lib/api/types";
  import type { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { resumeLabel } from "../lib/status";
  import { firstClick } from "../ui/clicks";
  import HandoffDialog from "./HandoffDialog.svelte";
  import ResumeDialog from "./ResumeDialog.svelte";

  /** The owner shows why `action` failed. `main` marks the first button. */
  let { session, action, main }: { session: Session; action: Action; main?: HTMLButtonAttributes } = $props();
  const { id, limit } = $derived(session);
  const resume = $derived(resumeLabel(deck.standings.session(session).resume_lands));
  const disabled = $derived(!deck.online);
  let open = $state<"handoff" | "time">();
  const onclose = () => (open = undefined);

  /** One button schedules and cancels, so it keeps the focus. */
  function toggle() {
    if (limit?.resume) void action.run(() => deck.call("limit/cancel", { id }));
    else if (limit?.resets) void action.run(() => deck.call("limit/resume", { id }));
    else open = "time";
  }
</script>

<button class="button" {...main} {disabled} onclick={() => (open = "handoff")}>Hand off…</button>
<button class="button" {disabled} aria-busy={action.busy} onclick={firstClick(toggle)}>
  {limit?.resume ? "Cancel the resume" : limit?.resets ? `${resume} when it resets` : `${resume} later…`}
</button>
{#if limit?.resume || limit?.resets}
  <button class="button quiet" {disabled} onclick={() => (open = "time")}>Another time…</button>
{/if}
{#if open === "handoff"}
  <HandoffDialog {session} {onclose} />
{:else if open === "time"}
  <ResumeDialog {session} {onclose} />
{/if}
