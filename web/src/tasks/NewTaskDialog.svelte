<!-- @component Draws up a task or a race. What is typed is kept until it has started. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { InForce, WorkOn } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { Agents } from "../lib/state/agents.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { ofHost } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { view } from "../lib/state/view.svelte";
  import { itemLabel } from "../lib/status";
  import BaseField from "../shell/BaseField.svelte";
  import BasePicker from "../shell/BasePicker.svelte";
  import ProjectField from "../shell/ProjectField.svelte";
  import { Start } from "../shell/start.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { BLANK, keyed, termsOf, type Draft } from "./draft";
  import Entrants from "./Entrants.svelte";
  import { Ground } from "./ground.svelte";
  import Groundwork from "./Groundwork.svelte";
  import LinesField from "./LinesField.svelte";
  import MoreTerms from "./MoreTerms.svelte";

  const SOURCES = { named: "", project: "from .splashdeck.toml", detected: "as detected in the project" };

  /** With `work`, an issue or a pull request, the project is settled. */
  let { preselected, work }: { preselected: string | null; work?: { on: WorkOn; request: string } } = $props();
  const given = untrack(() => work);
  const pull = given?.on.pull;

  const action = new Action();
  const policy = new Latest<InForce>();
  // The policy says what is chosen at first, so it must be there before the agents are.
  const agents = new Agents(() => policy.load(deck.call("routing/policy", {})));
  const stored = given
    ? new Stored(`private.new-task.${itemLabel(given.on.item)}`, { ...BLANK, request: given.request })
    : new Stored("private.new-task", BLANK);
  const last = new Stored(ofHost("new-task"), { project: "", agents: [] as string[] });
  const draft = $derived({ ...BLANK, ...stored.value });
  // A request that was begun stays with its project.
  const start = untrack(
    () => new Start(given ? "" : draft.request && last.value.project, preselected, last.value.project),
  );
  let picked = $state<string[]>();

  const { folder, place, base } = $derived(start);
  const { usable } = $derived(agents);
  const chosen = $derived(picked ?? preferred());
  const routes = $derived(policy.value?.default_agent === null);
  const entrants = $derived((chosen.length || 1) * (draft.attempts ?? 1));
  const terms = $derived(termsOf(draft));
  const ground = new Ground(() => ({ folder: place, base: pull?.commit ?? base, named: terms.checks.length > 0 }));
  const { preview } = ground;
  const { unnamed } = $derived(ground);

  function preferred(): string[] {
    const remembered = last.value.agents.filter((id) => usable.some((one) => one.id === id));
    const usual = usable.find((one) => one.default) ?? usable.find((one) => one.source === "installed");
    return remembered.length || !usual || routes ? remembered : [usual.id];
  }

  function change(part: Partial<Draft>) {
    stored.value = { ...draft, ...part };
  }

  $effect(() => {
    if (agents.value)
      last.value = { project: given ? untrack(() => last.value.project) : start.projectId, agents: chosen };
  });

  async function create() {
    const settled = await ground.settled(folder);
    const task = { ...terms, ...settled, on: given?.on, ...(pull && { base: null, apply: false, changes: undefined }) };
    const judge = (entrants > 1 && draft.judge) || null;
    const { key } = (stored.value = keyed(draft, [task, chosen, draft.attempts, judge]));
    const runners = (chosen.length ? chosen : [null]).flatMap((id) =>
      Array<string | null>(Math.min(draft.attempts ?? 1, 100)).fill(id),
    );
    const address =
      runners.length > 1
        ? `/races/${(await deck.call("races/create", { task: { ...task, key }, agents: runners, judge })).id}`
        : `/tasks/${(await deck.call("tasks/create", { ...task, key, agent: runners[0] })).id}`;
    if (draft.key === key) stored.clear();
    view.go(address);
  }
</script>

<Dialog
  title={given ? `New task on ${itemLabel(given.on.item)}` : "New task"}
  verb={entrants > 1 ? `Start a race of ${entrants}` : "Start task"}
  {action}
  ready={Boolean(draft.request.trim()) && (chosen.length > 0 || (routes && agents.value !== null))}
  wide
  onsubmit={create}
  onclose={() => (view.dialog = null)}
>
  <label class="stack">
    <span class="label">Request</span>
    <textarea
      class="field growing request"
      placeholder="What should be different when it is done?"
      bind:value={() => draft.request, (request) => change({ request })}></textarea>
  </label>
  {#if !given}<ProjectField bind:project={start.projectId} bind:folder={start.typed} />{/if}
  <Groundwork {ground} agents={chosen}>
    <LinesField
      label="Checks"
      hint="one command per line"
      placeholder={preview.value?.checks.join("\n") || "Such as: npm test"}
      bind:value={() => draft.checks, (checks) => change({ checks })}
    />
    {#if unnamed?.checks.length}
      <p class="note verbatim">
        Left empty, it runs <code><Visible text={unnamed.checks.join("; ")} /></code>, {SOURCES[unnamed.source]}.
      </p>
    {:else if unnamed && !terms.hidden?.length}
      <p class="note">No check was found in this project. Without one, the work ends unverified.</p>
    {/if}
  </Groundwork>
  {#if agents.value}
    <Entrants
      agents={usable.length ? usable : agents.value}
      bind:chosen={() => chosen, (ids) => (picked = ids)}
      {routes}
      {draft}
      onchange={change}
    />
  {:else if agents.loading}
    <p class="faint">Looking for agents…</p>
  {/if}
  <ProblemBox problem={agents.problem} />
  <MoreTerms {draft} preview={preview.value} {base} lands={!pull} onchange={change}>
    {#if !pull}<BaseField {start} />{/if}
  </MoreTerms>
</Dialog>

<BasePicker {start} />

<style>
  .request {
    min-height: 5rem;
    max-height: 14rem;
    font-size: var(--text-body);
  }
</style>
