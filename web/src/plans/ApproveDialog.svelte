<!-- @component Shows who will do a plan and every command that will run. The answer is about the revision that it opened on. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { newKey } from "../lib/api/keys";
  import { failed, problem } from "../lib/api/problems";
  import type { PlanPreview } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { Agents } from "../lib/state/agents.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { view } from "../lib/state/view.svelte";
  import { planTitle } from "../lib/status";
  import { count } from "../lib/text/format";
  import ChoiceRow from "../shell/ChoiceRow.svelte";
  import { Ground } from "../tasks/ground.svelte";
  import Groundwork from "../tasks/Groundwork.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { editOf } from "./files";

  let { id, onclose }: { id: string; onclose: () => void } = $props();
  const plan = $derived(deck.plans.get(id));
  const revision = untrack(() => plan?.revisions.at(-1)?.number ?? 0);
  const action = new Action();
  const preview = new Latest<PlanPreview>();
  const agents = new Agents();
  const ground = new Ground(() => ({ folder: plan?.folder ?? "", base: plan?.base ?? null, named: false }));
  const key = newKey();
  let picked = $state<string>();
  let overridden = $state("");
  let apply = $state(false);

  const { usable } = $derived(agents);
  const drafter = $derived(plan?.writer || deck.sessions.get(plan?.design ?? "")?.agent);
  const agent = $derived(
    usable.find((one) => one.id === (picked ?? drafter)) ?? usable.find((one) => one.default) ?? usable[0],
  );
  const objection = $derived(preview.value?.blocked?.message ?? "");
  const override = $derived(objection !== "" && overridden === objection);
  const obstacle = $derived.by(() => {
    if (plan?.revisions.at(-1)?.number !== revision)
      return "The plan has changed since you opened this. Read it again first.";
    const { acts, status } = deck.standings.plan(plan);
    if (acts.includes("approve") || (plan.terms && action.busy)) return "";
    if (acts.includes("cancel")) return `It is still being ${status === "drafting" ? "revised" : "critiqued"}.`;
    return plan.terms ? "It has been started already." : "It has been discarded.";
  });
  const terms = $derived({ key, request: "", checks: [], agent: agent?.id });
  const tasks = $derived(preview.value?.tasks ?? []);
  const workers = $derived([...new Set(tasks.map((task) => task.agent))]);
  const commands = $derived([
    ...(preview.value?.whole.setup?.recipe.setup ?? []).map((text) => ({ text, purpose: "setup" })),
    ...(preview.value?.checks ?? []).map((text) => {
      const users = tasks.filter(({ checks }) => checks.includes(text)).map((task) => task.id);
      return {
        text,
        purpose: users.length > 1 && users.length === tasks.length ? "every task" : users.join(", ") || "the whole",
      };
    }),
  ]);

  $effect(() => {
    // Trusting the project's file changes what runs.
    if (!deck.online || plan?.state !== "review" || !agent || !ground.preview.value) return;
    void preview.load(deck.call("plans/preview", { id, terms: { ...terms, ...ground.answers() } }));
  });

  const runs = (of: PlanPreview | null) => JSON.stringify([of?.whole.setup?.recipe.setup, of?.checks]);

  async function approve() {
    const shown = runs(preview.value);
    const settled = { ...terms, apply, ...(await ground.settled()) };
    if (shown !== runs(await deck.call("plans/preview", { id, terms: settled })))
      throw failed("Its commands have changed.", "Read them again first.");
    await deck.call("plans/approve", { id, revision, terms: settled, override });
    view.go(`/plans/${id}`);
  }
</script>

<Dialog
  title="Approve revision {revision}?"
  verb={objection ? "Override and run" : "Approve and run"}
  {action}
  ready={preview.value !== null && !obstacle && (override || !objection)}
  wide
  onsubmit={approve}
  {onclose}
>
  {#if plan}
    <p class="verbatim">
      <strong><Visible text={planTitle(plan)} oneLine /></strong>: {count(
        plan.revisions.at(-1)?.blueprint.tasks.length ?? 0,
        "task",
      )}, on a branch of the plan's own.
    </p>
  {/if}
  {#if obstacle}<p class="toned" data-tone="warn" role="alert">{obstacle}</p>{/if}
  {#if editOf(id).value}<p class="toned" data-tone="warn">
      Your edit of its JSON is not stored, and is no part of this.
    </p>{/if}
  {#if objection && !obstacle}
    <ProblemBox problem={problem(objection)} tone="warn" live={false}>
      <label class="row">
        <input type="checkbox" checked={override} onchange={() => (overridden = override ? "" : objection)} />
        Run it all the same. This is recorded with the plan.
      </label>
    </ProblemBox>
  {/if}
  <label class="stack">
    <span class="label">Agent</span>
    <select class="field" bind:value={() => agent?.id, (chosen) => (picked = chosen)}>
      {#each usable as one (one.id)}<option value={one.id}>{one.name}</option>{/each}
    </select>
  </label>
  <ProblemBox problem={preview.problem ?? agents.problem} />
  {#each workers.filter((one) => one !== agent?.id) as other (other)}
    <p class="note verbatim">
      The plan gives {tasks
        .filter((task) => task.agent === other)
        .map((task) => task.id)
        .join(", ")} to {usable.find((one) => one.id === other)?.name ?? other}.
    </p>
  {/each}
  <Groundwork {ground} agents={workers}>
    <section class="stack" aria-label="Commands that will run">
      <h3 class="label">Commands that will run</h3>
      {#if commands.length}
        <ul class="frame ruled plain-list">
          {#each commands as { text, purpose }, index (index)}
            <li class="row">
              <code class="grow verbatim"><Visible {text} /></code>
              <span class="note truncate" title={purpose}><Visible text={purpose} oneLine /></span>
            </li>
          {/each}
        </ul>
      {/if}
      {#if preview.value?.caution}<p class="toned" data-tone="warn">{preview.value.caution}</p>{/if}
      {#if preview.value?.checks.length === 0}<p class="toned" data-tone="warn">
          With no check, no task can pass.
        </p>{/if}
      <p class="note">A task's tier may add the project's own linters and security tools.</p>
    </section>
    {#if ground.unnamed?.needs_consent}
      <p class="note verbatim">
        Detected in the project: <code><Visible text={ground.unnamed.checks.join("; ")} /></code>
      </p>
    {/if}
  </Groundwork>
  <div>
    <div class="frame">
      <ChoiceRow label="Land it if the whole passes" checked={apply} onchange={() => (apply = !apply)} />
    </div>
  </div>
</Dialog>

<style>
  p.verbatim {
    white-space: normal;
  }
  li {
    align-items: baseline;
    padding: 0.3125rem 0.75rem;
    .note {
      max-width: 35%;
    }
  }
</style>
