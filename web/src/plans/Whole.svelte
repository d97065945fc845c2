<!-- @component Where a plan stands once it has been started: the verdict on the whole, and its landing. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import type { Session, Task, WorkPlan } from "../lib/api/types";
  import { offer } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { isRunning } from "../lib/status";
  import TaskPull from "../pulls/TaskPull.svelte";
  import Actions from "../tasks/Actions.svelte";
  import { linesOf } from "../tasks/lines";
  import LinesField from "../tasks/LinesField.svelte";
  import Verdict from "../tasks/Verdict.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { plan, task, session }: { plan: WorkPlan; task: Task; session: Session } = $props();
  const { id } = $derived(plan);
  const action = new Action();
  const idle = $derived(
    !(["running", "verifying"].includes(plan.state) || isRunning(task) || task.queued || task.landing),
  );
  const joined = $derived(plan.nodes.every(({ state }) => state === "done"));
  const lacksProof = $derived(
    task.verdict === "unverified" &&
      !task.stale &&
      task.contract.checks.every((one) => task.contract.drafted.includes(one) || task.contract.guards.includes(one)),
  );
  let typed = $state("");

  const resume = () => action.run(() => deck.call("plans/resume", { id }));
  const verify = () =>
    action.run(async () => {
      const started = await deck.call("work/verify", {
        id: task.id,
        checks: lacksProof && typed.trim() ? linesOf(typed) : null,
      });
      if (started.id !== task.id) view.go(`/tasks/${started.id}`);
    });

  offer("plan.resume", resume, () => deck.online && idle && plan.resumable);
  offer("work.verify", verify, () => deck.online && idle && joined);
</script>

<Verdict {task} />
{#if plan.successor}
  <p>
    This is the verdict of <a href="{HERE}/tasks/{plan.successor}">other checks</a>, which its work was given later.
  </p>
{:else if idle && joined && lacksProof}
  <LinesField label="Checks of your own" hint="one command per line" bind:value={typed} />
{/if}
<ProblemBox problem={action.problem} />
<Actions {session} {task}>
  {#if idle && plan.resumable}
    <Act primary off={action.busy} onclick={resume}>
      <RotateCw /> Resume
    </Act>
  {/if}
  {#if idle && joined}
    <Act off={action.busy} onclick={verify}><Play /> Verify</Act>
  {/if}
</Actions>
<TaskPull {session} {task} />
