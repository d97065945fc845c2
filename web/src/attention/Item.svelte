<!-- @component One session that needs the user, with what to do about it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Ways from "../handoff/Ways.svelte";
  import { OF_NEED } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { connectAgent } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import { view } from "../lib/state/view.svelte";
  import { markOf, MARKS, resumeLabel, titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import { machines } from "../shell/machines.svelte";
  import { firstClick } from "../ui/clicks";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Visible from "../ui/Visible.svelte";
  import Answering from "./Answering.svelte";
  import type { Needy } from "./queue.svelte";

  let { session, open, ontoggle }: { session: Needy; open: boolean; ontoggle: () => void } = $props();
  const titleId = $props.id();
  const action = new Action();
  let sending = $state(false);
  const { id, attention: item, on } = $derived(session);
  /** Dialogs work on the page's own host. Another's are a step away, in the session. */
  const here = $derived(on === deck);
  const address = $derived(
    on.plans.has(session.task ?? "") && item.entry === null
      ? `/plans/${session.task}`
      : `/sessions/${id}${item.kind === "pull" ? "?panel=review" : ""}`,
  );
  const task = $derived(on.taskOf(session));
  // Where the item came from a task's checks, its verdict says more than that it finished.
  const judged = $derived(item.kind === "finished" && task?.reason === item.text);
  // Of another host's task, only its session's status is known.
  const farVerdict = $derived(
    item.kind === "finished" && session.task && !task && markOf(on.standings.session(session).status),
  );
  const need = $derived(farVerdict || MARKS[judged ? on.standings.task(task).status : OF_NEED[item.kind]]);
  const review = $derived.by(() => {
    const plan = on.planDraftedIn(session) ?? on.plans.get(session.task ?? "");
    if (plan?.revisions.length) return `/plans/${plan.id}`;
    if (task?.race && item.kind === "interrupted") return `/races/${task.race}`;
    if (task && (judged || item.kind === "checks")) return task.race ? `/races/${task.race}` : `/tasks/${task.id}`;
    return item.kind === "finished" ? `${address}?panel=review` : address;
  });
  const disabled = $derived(action.busy || !on.online);
  const main = $derived({ class: "button", "data-main": true, "aria-describedby": titleId });

  $effect(() => on.reach());

  function reconnect() {
    void connectAgent(id);
    view.go(address);
  }

  const once = (work: () => Promise<unknown>) => firstClick(() => action.run(work));
  const recheck = once(() => on.call(item.kind === "setup" ? "sessions/prepare" : "work/verify", { id }));
  const resume = once(() => on.call("tasks/resume", { id }));
  const dismiss = once(() => on.call("attention/dismiss", { id, since: item.since }));
</script>

<li class="stack" data-item={session.key}>
  <div class="line">
    <span class="row toned mark" data-tone={need.tone}><need.icon /></span>
    <div class="words">
      <a id={titleId} class="truncate" href={on.base + address}><Visible text={titleOf(session)} oneLine /></a>
      <p class="clamp why">
        <strong class="toned" data-tone={need.tone}>{need.label}</strong>
        {#if item.entry === null}
          <Ticked text={item.text} />
        {:else if !open}
          <span class={{ mono: item.kind === "permission" }}><Visible text={item.text} oneLine /></span>
        {/if}
      </p>
      <p class="note truncate">
        {machines.nameOf(on) && `${machines.nameOf(on)} · `}{on.projects.get(session.project)?.name} · {session.agent_name}
        · {when(item.since)}
      </p>
    </div>
    <div class="row actions">
      {#if item.entry !== null}
        <button {...main} aria-expanded={open} disabled={!on.online && !open} onclick={ontoggle}>
          {open ? "Hide" : "Answer"}
        </button>
      {:else}
        {#if item.action === "reconnect" && here}
          <button {...main} {disabled} onclick={reconnect}>Reconnect</button>
        {:else if item.action === "recheck"}
          <button {...main} {disabled} onclick={recheck}>{item.kind === "setup" ? "Retry setup" : "Recheck"}</button>
        {:else if item.action === "resume"}
          <button {...main} {disabled} onclick={resume}>{resumeLabel(item.lands)}</button>
        {:else if item.action === "send" && here}
          <button {...main} {disabled} onclick={() => (sending = true)}>Send to the agent…</button>
        {:else if item.action === "answer"}
          <a {...main} href={on.base + address}>Answer</a>
        {:else if !session.limit || item.kind !== "limit" || !here}
          <a {...main} href={on.base + review}>Review</a>
        {/if}
        <button
          class="button quiet icon"
          aria-label="Dismiss"
          aria-describedby={titleId}
          title="Dismiss (Delete)"
          data-dismiss
          {disabled}
          onclick={dismiss}
        >
          <X />
        </button>
      {/if}
    </div>
  </div>
  {#if item.kind === "limit" && session.limit && here}
    <div class="row ways"><Ways {session} {action} {main} /></div>
  {/if}
  {#if open}{#key on}<Answering {session} />{/key}{/if}
  <ProblemBox problem={action.problem} />
  {#if sending}
    <Lazy
      load={() => import("../pulls/FeedbackDialog.svelte")}
      props={{ id, onclose: () => (sending = false) }}
      what="the logs and reviews"
      modal
    />
  {/if}
</li>

<style>
  li {
    padding: 0.625rem 0.75rem;
  }
  .line {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: start;
    gap: 0.625rem;
  }
  .mark {
    height: 1lh;
  }
  .words a {
    display: block;
    width: fit-content;
    max-width: 100%;
    color: inherit;
    font-weight: 550;
    text-decoration: none;
    &:hover {
      text-decoration: underline;
    }
  }
  .why {
    color: var(--ink-soft);
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 0.25rem;
    font-weight: 500;
  }
  .ways {
    flex-wrap: wrap;
    padding-left: 1.625rem;
  }
  .actions {
    align-self: center;
    gap: 0.25rem;
  }
</style>
