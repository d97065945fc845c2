<!-- @component What can be done about a task, with why its last landing was refused and the way out. -->
<script lang="ts">
  import GitMerge from "@lucide/svelte/icons/git-merge";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Square from "@lucide/svelte/icons/square";
  import Undo from "@lucide/svelte/icons/undo-2";
  import type { Snippet } from "svelte";
  import type { Session, Task } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { resumeLabel } from "../lib/status";
  import Act from "../ui/Act.svelte";
  import { keepFocus } from "../ui/focus";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { Lander } from "./landing.svelte";

  const FILES = 8;

  interface Props {
    session: Session;
    task: Task | undefined;
    /** It is one of several on the page, and not the one that the palette means. */
    minor?: boolean;
    /** It is shown in its race, which is resumed as a whole. */
    inRace?: boolean;
    /** Further buttons, which come before those of its landing. */
    children?: Snippet;
  }

  let { session, task, minor = false, inRace = false, children }: Props = $props();
  const [stopping, resuming] = [new Action(), new Action()];
  const id = $derived(task?.id ?? "");
  const lander = $derived(new Lander(id));
  const { acts, primary, obstacle } = $derived(deck.standings.task(task));
  const { instead } = $derived(task ? deck.standings.task(task) : deck.standings.session(session));
  const busy = $derived(acts.includes("cancel"));
  const ready = $derived(acts.includes("land") && !lander.action.busy);
  const resumes = $derived(acts.includes("resume") && !inRace);
  const resumesPlan = $derived(resumes && deck.online && task?.plan === id);
  const lands = $derived(task?.on_pass !== "wait");
  const verb = $derived.by(() => {
    const { joins, target } = session.worktree ?? {};
    if (joins) return "Join the plan";
    if (task?.verdict === "suspect") return "Land anyway";
    return target ? `Land on ${target}` : "Land";
  });
  const refusal = $derived(busy || lander.action.busy || task?.landing ? null : task?.refusal);
  const files = $derived(refusal?.files ?? []);
  const failure = $derived(lander.action.problem);
  let undoing = $state(false);

  // A failure is about the task as it then stood.
  const checked = $derived(task?.verification?.at);
  $effect(() => {
    void checked;
    lander.action.problem = null;
  });

  $effect(() => {
    if (!task?.landing) undoing = false;
  });

  function press() {
    if (task?.landing) undoing = true;
    else if (task) lander.ask(task);
  }

  const resume = () => resuming.run(() => deck.call("tasks/resume", { id }));
  const resumeOnly = () => resuming.run(() => deck.call("tasks/resume", { id, apply: false }));

  offer("plan.resume", resumeOnly, () => resumesPlan);
  offer("plan.resume_and_land", resume, () => resumesPlan && lands);
  offer("work.land", press, () => ready && !minor && deck.online);
</script>

<div class="stack" {@attach keepFocus}>
  {#if task && refusal}
    <ProblemBox problem={refusal.problem}>
      {#if files.length}
        <ul class="plain-list mono" aria-label="Files">
          {#each files.slice(0, FILES) as path (path)}<li><Visible text={path} oneLine /></li>{/each}
          {#if files.length > FILES}<li class="note">and {files.length - FILES} more</li>{/if}
        </ul>
      {/if}
      {#if acts.includes("send_back")}
        <Act onclick={() => lander.retry(task, { resolve: true })}>Send back to the agent</Act>
      {:else if refusal.problem.remedy === "skip_hooks"}
        <Act off={!ready} onclick={() => lander.retry(task, { no_verify: true })}>Skip hooks and land</Act>
      {/if}
    </ProblemBox>
  {/if}
  {#if failure?.message !== refusal?.problem.message}<ProblemBox problem={failure} />{/if}
  <ProblemBox problem={busy ? stopping.problem : resuming.problem} />
  <div class="row wrap">
    {#if resumes}
      <Act primary={primary === "resume"} off={resuming.busy} onclick={resume}><RotateCw /> {resumeLabel(lands)}</Act>
      {#if lands}<Act off={resuming.busy} onclick={resumeOnly}>Resume only</Act>{/if}
    {/if}
    {@render children?.()}
    {#if busy}
      <Act off={stopping.busy} onclick={() => stopping.run(() => deck.call("work/cancel", { id }))}>
        <Square /> Cancel
      </Act>
    {/if}
    <span class="grow"></span>
    {#if instead}
      <span class="note">{instead}</span>
    {:else}
      <!-- One button throughout, so that the focus stays on it. -->
      <Act
        data-main
        off={!ready && !acts.includes("undo")}
        primary={primary === "land" && !minor}
        title={task ? obstacle || undefined : "Verify the work first."}
        onclick={press}
      >
        {#if task?.landing}
          <Undo /> Undo…
        {:else}
          <GitMerge /> <span class="truncate">{verb}…</span>
        {/if}
      </Act>
    {/if}
  </div>
</div>

{#if task && lander.asking}<Lazy
    load={() => import("./LandDialog.svelte")}
    props={{ task, lander, ...lander.asking }}
    what="the commit message"
    modal
    onclose={() => (lander.asking = null)}
  />{/if}
{#if undoing && task?.landing}<Lazy
    load={() => import("./UndoDialog.svelte")}
    props={{ task, landed: task.landing, onclose: () => (undoing = false) }}
    what="the question"
    modal
  />{/if}

<style>
  ul {
    width: 100%;
    overflow-wrap: anywhere;
  }
</style>
