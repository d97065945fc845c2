<!-- @component One column of a race. Its rows line up with those of the others. -->
<script lang="ts">
  import Trophy from "@lucide/svelte/icons/trophy";
  import type { Entrant, Race, Session, Task } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { isRunning } from "../lib/status";
  import { count, duration, money } from "../lib/text/format";
  import Act from "../ui/Act.svelte";
  import Counts from "../ui/Counts.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Actions from "./Actions.svelte";
  import Diff from "./Diff.svelte";
  import Gist from "./Gist.svelte";
  import Verdict from "./Verdict.svelte";

  const ROWS = 60;

  interface Props {
    race: Race;
    entrant: Entrant;
    task: Task;
    session: Session;
    /** Changes when the files may have. */
    revision: number;
  }

  let { race, entrant, task, session, revision }: Props = $props();
  const picking = new Action();
  const place = $derived(race.entrants.findIndex((one) => one.task === task.id) + 1);
  const picked = $derived(race.picked === task.id);
  const leads = $derived(race.picked ? picked : place === 1);
  const label = $derived(race.judgement?.labels[race.judgement.trees.indexOf(entrant.tree ?? "")]);
  const { verification: found, spent } = $derived(task);
  const facts = $derived([
    !isRunning(task) && spent.seconds && duration(spent.seconds),
    task.passes > 1 && `${task.passes} passes`,
    spent.cost && money(spent.cost, spent.currency),
  ]);
</script>

<section class={["frame", { leads: leads && race.state !== "running" }]} data-tone="busy" aria-label={entrant.name}>
  <div class="stack head">
    <div class="row">
      <span class="place"><span class="unseen">Place</span> {place}</span>
      <h2 class="truncate">{entrant.name}</h2>
      {#if label}<span class="note">Patch {label}</span>{/if}
      <span class="grow"></span>
      <a class="link" href="{HERE}/tasks/{task.id}">Evidence</a>
      <a class="link" href="{HERE}/sessions/{session.id}">Conversation</a>
    </div>
    {#if entrant.why}<p class="faint">{entrant.why}</p>{/if}
  </div>
  <div class="stack"><Verdict {task} inRace /></div>
  <div class="stack">
    {#if found}
      <Gist {found} reason={task.reason} folded />
    {/if}
  </div>
  <div class="stack">
    <ProblemBox problem={picking.problem} />
    <Actions {session} {task} minor={!leads} inRace>
      <Act
        off={picked || picking.busy || !deck.standings.task(task).acts.includes("pick")}
        title="Make it the race's leader, without landing it"
        onclick={() => picking.run(() => deck.call("races/pick", { id: task.id }))}
      >
        <Trophy />
        {picked ? "Picked" : "Pick"}
      </Act>
    </Actions>
  </div>
  <div class="stack work">
    <p class="row note">
      {#if entrant.tree}{count(entrant.files, "file")} <Counts files={[entrant]} />{/if}
      <span class="grow"></span>
      {facts.filter(Boolean).join(" · ")}
    </p>
    <Diff id={task.id} occasion="{task.state} {found?.tree} {revision}" rows={ROWS} />
  </div>
</section>

<style>
  section {
    --output-height: 9rem;
    position: relative;
    display: grid;
    grid-row: span 5;
    grid-template: subgrid / minmax(0, 1fr);
    row-gap: 0;
    border-radius: var(--radius-large);
    > div {
      align-content: start;
      gap: 0.375rem;
      padding: 0.625rem 0.875rem 0;
    }
    > .head {
      padding-bottom: 0.625rem;
      border-bottom: var(--border);
      background: var(--sunken);
    }
    > .work {
      margin-top: 0.75rem;
      padding-bottom: 0.875rem;
      border-top: var(--border);
    }
  }
  .leads {
    border-color: var(--tone-line);
    > .head {
      background: var(--tone-wash);
    }
    .place {
      background: var(--accent);
      color: var(--on-accent);
    }
  }
  h2 {
    font-size: var(--text-body);
  }
  .head .note {
    flex: none;
  }
  .place {
    flex: none;
    width: 1.375rem;
    border-radius: 50%;
    background: var(--selected);
    font-size: var(--text-small);
    font-weight: 600;
    line-height: 1.375rem;
    text-align: center;
  }
</style>
