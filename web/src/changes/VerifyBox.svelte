<!-- @component Runs checks on the present changes, and lands what they passed. -->
<script lang="ts">
  import GitMerge from "@lucide/svelte/icons/git-merge";
  import Play from "@lucide/svelte/icons/play";
  import type { Session, Task } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { isRunning } from "../lib/status";
  import ProjectChecks from "../session/ProjectChecks.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Verdict from "./Verdict.svelte";

  interface Props {
    session: Session;
    task: Task | undefined;
    pinned: boolean;
    /** Whether the branch has any changed file. Unknown while the panel lists another scope. */
    changed: boolean | undefined;
  }

  let { session, task, pinned, changed }: Props = $props();

  const action = new Action();
  const accepting = new Action();
  let fileChecks = $state<string[]>([]);
  const usual = $derived(
    [task?.contract.checks, fileChecks, deck.projects.get(session.project)?.checks].find((list) => list?.length) ?? [],
  );
  const typed = $derived(new Stored<string | null>(`private.checks.${pinned && task ? task.id : session.id}`, null));
  const text = $derived(typed.value ?? usual.join("\n"));
  const edited = $derived(linesOf(text).join("\n") !== linesOf(usual.join("\n")).join("\n"));
  // Left alone, a check of several lines stays one check.
  const checks = $derived(edited ? linesOf(text) : usual);
  const disabled = $derived(action.busy || isRunning(task) || !deck.online);
  const offered = $derived(task?.state !== "applied" && !isRunning(task) ? task?.verdict : undefined);
  const target = $derived(session.worktree?.target);
  let confirming = $state(false);

  function linesOf(text: string): string[] {
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  }

  async function verify() {
    const started = await deck.call("work/verify", {
      id: pinned && task ? task.id : session.id,
      checks: !edited && (task?.contract.checks.length || fileChecks.length) ? null : checks,
    });
    // The task holds them from here on.
    typed.clear();
    if (pinned) view.go(`/tasks/${started.id}`);
  }

  async function apply(acceptSuspect: boolean) {
    // By the task's id, so that what lands is what this box shows.
    if (task) await deck.call("work/apply", { id: task.id, accept_suspect: acceptSuspect });
    confirming = false;
  }
</script>

<section aria-label="Verification">
  {#if task}<div class="stack evidence">
      {#if task.landing && !pinned && changed}
        <p>The changes above are not checked yet. <a href="/tasks/{task.id}">Earlier ones</a> were applied.</p>
      {:else}
        <Verdict {task} />
        {#if task.landing && !pinned}<a class="link" href="/tasks/{task.id}">See what was applied</a>{/if}
      {/if}
    </div>{/if}
  <div class="stack controls">
    <ProblemBox problem={action.problem} />
    <ProjectChecks bind:checks={fileChecks} />
    <label class="stack">
      <span class="label">Checks <span class="faint hint">· one command per line</span></span>
      <textarea
        class="field mono"
        rows="2"
        placeholder="Such as: npm test"
        spellcheck="false"
        autocapitalize="off"
        bind:value={() => text, (value) => (typed.value = value)}></textarea>
    </label>
    <div class="row">
      <button
        class="button"
        disabled={disabled || !checks.length || Boolean(task?.landing && changed === false)}
        onclick={() => action.run(verify)}
      >
        <Play /> Verify
      </button>
      <span class="grow"></span>
      {#if !session.worktree}
        <span class="note">Made in place: there is nothing to apply.</span>
      {:else if offered === "suspect"}
        <button class="button" {disabled} onclick={() => (confirming = true)}><GitMerge /> Apply anyway…</button>
      {:else}
        <button
          class={["button apply", { primary: offered === "passed" }]}
          title={offered === "passed" ? undefined : "Changes can be applied once their checks have passed"}
          disabled={disabled || offered !== "passed"}
          onclick={() => action.run(() => apply(false))}
        >
          <GitMerge /> <span class="truncate">{target ? `Apply to ${target}` : "Apply"}</span>
        </button>
      {/if}
    </div>
  </div>
</section>

{#if confirming && task}
  <Dialog
    title="Apply suspect work?"
    verb="Apply anyway"
    action={accepting}
    onsubmit={() => apply(true)}
    onclose={() => (confirming = false)}
  >
    <p class="verbatim"><Ticked text={task.reason} /></p>
    <p class="faint">
      Go on only if you have read those changes and agree with them. Your decision is recorded with the task.
    </p>
  </Dialog>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 68%;
    border-top: var(--border);
    background: var(--page);
  }
  .evidence {
    grid-auto-rows: max-content;
    gap: 0.375rem;
    overflow-y: auto;
    padding: 0.75rem 1rem 0;
  }
  .controls {
    flex: none;
    padding: 0.625rem 1rem 1rem;
  }
  label {
    gap: 0.25rem;
  }
  .hint {
    font-weight: 400;
  }
  textarea {
    max-height: 7rem;
    field-sizing: content;
    resize: none;
  }
  .apply {
    max-width: 65%;
  }
</style>
