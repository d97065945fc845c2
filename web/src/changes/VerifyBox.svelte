<!-- @component Runs checks on the present changes, and lands what they passed. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import type { Session, Task } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Live } from "../lib/state/live.svelte";
  import ProjectChecks from "../session/ProjectChecks.svelte";
  import Actions from "../tasks/Actions.svelte";
  import { linesOf, typedChecks } from "../tasks/lines";
  import LinesField from "../tasks/LinesField.svelte";
  import Act from "../ui/Act.svelte";
  import Lazy from "../ui/Lazy.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  interface Props {
    session: Session;
    task: Task | undefined;
    /** Whether the branch has any changed file. Unknown while the panel lists another scope. */
    changed: boolean | undefined;
  }

  let { session, task, changed }: Props = $props();

  const action = new Action();
  let fileChecks = $state<string[]>([]);
  const project = $derived(deck.projects.get(session.project));
  const settled = $derived([task?.contract.checks, fileChecks].find((list) => list?.length));
  const known = $derived(settled ?? (project?.checks.length ? project.checks : undefined));
  const preview = new Live(
    () => (!known && project && session.base) || false,
    () => deck.call("tasks/preview", { folder: project?.folder ?? "", base: session.base }),
  );
  const detected = $derived(!known && preview.value?.source === "detected" ? preview.value : undefined);
  const usual = $derived(known ?? detected?.checks ?? []);
  const typed = $derived(typedChecks(session.id));
  const text = $derived(typed.value ?? usual.join("\n"));
  const edited = $derived(linesOf(text).join("\n") !== linesOf(usual.join("\n")).join("\n"));
  // Left alone, a check of several lines stays one check.
  const checks = $derived(edited ? linesOf(text) : usual);
  const atWork = $derived(action.busy || deck.standings.task(task).acts.includes("cancel"));
  const ready = $derived(checks.length > 0 && !atWork && !(task?.landing && changed === false));
  const current = $derived(task?.landing && changed ? undefined : task);

  const verify = () =>
    action.run(async () => {
      const isTheCores = !edited && (settled || (detected && !detected.needs_consent));
      await deck.call("work/verify", { id: session.id, checks: isTheCores ? null : checks });
      // The task holds them from here on.
      typed.clear();
    });

  offer("work.verify", verify, () => ready && deck.online);
</script>

<section aria-label="Verification">
  {#if task}
    <div class="stack evidence">
      {#if current}
        <Lazy load={() => import("./LatestVerdict.svelte")} props={{ task }} what="the verdict" />
      {:else}
        <p>The changes above are not checked yet. <a href="{HERE}/tasks/{task.id}">Earlier ones</a> have landed.</p>
      {/if}
    </div>
  {/if}
  <div class="stack controls">
    <ProblemBox problem={action.problem} />
    <ProjectChecks bind:checks={fileChecks} />
    <LinesField
      label="Checks"
      hint={detected && !edited ? "detected in the project" : "one command per line"}
      placeholder="Such as: npm test"
      bind:value={() => text, (value) => (typed.value = value)}
    />
    <Actions {session} task={current}><Act off={!ready} onclick={verify}><Play /> Verify</Act></Actions>
  </div>
</section>

<style>
  section {
    --output-height: 9rem;
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 72%;
    overflow-y: auto;
    border-top: var(--border);
    background: var(--page);
  }
  .evidence {
    grid-auto-rows: max-content;
    gap: 0.375rem;
    min-height: 4rem;
    overflow-y: auto;
    padding: 0.75rem 1rem 0;
  }
  .controls {
    flex: none;
    padding: 0.625rem 1rem 1rem;
  }
</style>
