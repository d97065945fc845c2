<!-- @component A race's attempts side by side, the best first. -->
<script lang="ts">
  import Gavel from "@lucide/svelte/icons/gavel";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Square from "@lucide/svelte/icons/square";
  import type { Race } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { view } from "../lib/state/view.svelte";
  import { MARKS } from "../lib/status";
  import { count, when } from "../lib/text/format";
  import Missing from "../session/Missing.svelte";
  import Act from "../ui/Act.svelte";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import StatusMark from "../ui/StatusMark.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Attempt from "./Attempt.svelte";
  import PageBar from "./PageBar.svelte";

  let { id }: { id: string } = $props();
  const found = new Live(() => id, ask);
  const action = new Action();
  const race = $derived(found.value);
  const attempts = $derived(
    (race?.entrants ?? []).flatMap((entrant) => {
      const task = deck.tasks.get(entrant.task);
      const session = deck.sessions.get(task?.session ?? "");
      return task && session ? [{ entrant, task, session }] : [];
    }),
  );
  let revision = $state(0);
  let page = $state<HTMLElement>();

  function steer(method: "work/cancel" | "tasks/resume", { id }: Race, terms: { apply?: false } = {}) {
    // Its button is about to go.
    page?.focus();
    return action.run(() => deck.call(method, { id, ...terms }));
  }

  async function ask() {
    const answer = await deck.call("races/get", { id });
    const missing = answer.entrants.filter(({ task }) => !deck.tasks.has(task));
    const tasks = await Promise.all(missing.map(({ task }) => deck.call("tasks/get", { id: task })));
    if (tasks.length) await deck.hold(tasks.map(({ session }) => session));
    return answer;
  }

  $effect(() =>
    deck.listen((event) => {
      const isOurs = event.type === "race" && event.race.id === (race ?? event.race).id;
      if (isOurs || event.type === "session_deleted") void found.refresh();
    }),
  );
</script>

<svelte:window onfocus={() => revision++} />

{#if found.problem}
  <Missing problem={found.problem} />
{:else if race && attempts[0]}
  {const { task, session } = $derived(attempts[0])}
  {const { status, acts } = $derived(deck.standings.race(race))}
  <PageBar title={task.title}>
    {#snippet facts()}
      {deck.projects.get(session.project)?.name} · Race of {count(race.entrants.length, "attempt")} · {when(
        race.created,
      )} · <code>{race.id}</code>
    {/snippet}
    <span class="row fixed" role="status"><StatusMark status={MARKS[status]} iconOnly={view.narrow.current} /></span>
    {#if acts.includes("cancel")}
      <Act off={action.busy} onclick={() => steer("work/cancel", race)}>
        <Square /> Cancel all
      </Act>
    {:else if acts.includes("resume")}
      <Act off={action.busy} onclick={() => steer("tasks/resume", race)}>
        <RotateCw />
        {race.on_pass === "wait" ? "Resume all" : "Resume and land"}
      </Act>
    {/if}
  </PageBar>
  <div class="stack scroll" tabindex="-1" bind:this={page} {@attach keepFocus}>
    <ProblemBox problem={action.problem} />
    {#if race.on_pass !== "wait" && acts.includes("cancel")}
      <p class="note">Its leader lands by itself if that passes.</p>
    {:else if race.on_pass !== "wait" && acts.includes("resume")}
      <div class="row wrap">
        <p class="note">It was started to land its leader if that passes.</p>
        <Act off={action.busy} onclick={() => steer("tasks/resume", race, { apply: false })}>Resume only</Act>
      </div>
    {/if}
    {#if race.judgement?.reasons || race.judgement?.problem}
      <section class="stack judge" aria-label="The judge">
        <h2 class="row label"><Gavel /> The judge, {race.judge}, who was not told the authors</h2>
        <ProblemBox problem={race.judgement.problem} tone="warn" live={false} />
        <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
        {#if race.judgement.reasons}<p class="verbatim" tabindex="0"><Ticked text={race.judgement.reasons} /></p>{/if}
      </section>
    {/if}
    <div class="attempts">
      {#each attempts as attempt (attempt.task.id)}<Attempt {race} {...attempt} {revision} />{/each}
    </div>
  </div>
{/if}

<style>
  .scroll {
    flex: 1;
    grid-auto-rows: max-content;
    gap: 1rem;
    overflow-y: auto;
    outline: 0;
    padding: 1.25rem 1.5rem 3rem;
    @media (width < 48rem) {
      padding: 0.75rem 0.75rem 2rem;
    }
  }
  .judge {
    gap: 0.25rem;
    max-width: var(--column-width);
    h2 {
      display: flex;
    }
    p {
      max-height: 10rem;
      overflow-y: auto;
    }
  }
  .attempts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr));
    gap: 0.75rem;
  }
</style>
