<!-- @component Every task and race, by where it stands. -->
<script lang="ts">
  import Kanban from "@lucide/svelte/icons/square-kanban";
  import Plus from "@lucide/svelte/icons/plus";
  import { tick } from "svelte";
  import type { Column } from "../lib/api/types";
  import { offer, withShortcut } from "../lib/keys/offers.svelte";
  import { stepTo } from "../lib/keys/roving";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { view } from "../lib/state/view.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import ProjectFilter from "../shell/ProjectFilter.svelte";
  import Empty from "../ui/Empty.svelte";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import BoardCard from "./BoardCard.svelte";

  const NEWS = ["task", "race", "session", "session_deleted"];
  const QUIET_MS = 200;
  const MORE = 50;

  const project = $derived(view.query.get("project") ?? "");
  let most: Record<string, number> = {};
  let page: HTMLElement;
  const board = new Live(
    () => project,
    () => deck.call("tasks/board", { project: project || null, most }),
  );

  const stops = () => [...page.querySelectorAll<HTMLElement>("[data-focus]")];
  const create = () => (view.dialog = { name: "task", project: project || null });

  offer("task.new", create, () => deck.online && project !== "");

  $effect(() => {
    // One refresh serves a whole burst.
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopListening = deck.listen(({ type }) => {
      if (NEWS.includes(type)) timer ??= setTimeout(() => ((timer = undefined), board.refresh()), QUIET_MS);
    });
    return () => (stopListening(), clearTimeout(timer));
  });
  $effect(() => page.focus());

  async function showMore({ lane, cards }: Column, button: HTMLElement) {
    const place = stops().indexOf(button);
    most = { ...most, [lane]: cards.length + MORE };
    await board.refresh();
    await tick();
    if (page?.contains(document.activeElement)) stops()[place]?.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    const next = stepTo(event, stops().indexOf(event.target as HTMLElement), stops().length, "y");
    if (next === undefined) return;
    event.preventDefault();
    stops()[next]?.focus();
  }
</script>

<PageHeader title="Tasks">
  {#if deck.listed.length > 1 || project}
    <ProjectFilter label="Project" {project} />
  {/if}
  <button
    class="button"
    disabled={!deck.online}
    onclick={() => (view.dialog = { name: "plan", project: project || null })}
  >
    Open a plan…
  </button>
  <button class="button primary" title={withShortcut("New task", "task.new")} disabled={!deck.online} onclick={create}>
    <Plus /> New task
  </button>
</PageHeader>
<!-- svelte-ignore a11y_no_static_element_interactions -->
<div class="page" tabindex="-1" bind:this={page} {onkeydown} {@attach keepFocus}>
  <div class="column stack">
    <ProblemBox problem={board.problem} />
    {#each board.value ?? [] as column (column.lane)}
      {const { lane, title, total, cards } = $derived(column)}
      <section class="stack" aria-label={title}>
        <h2 class="label">{title} <span class="faint">· {total.toLocaleString("en")}</span></h2>
        <ul class="frame ruled plain-list">
          {#each cards as card (card.id)}<BoardCard {card} />{/each}
        </ul>
        {#if total > cards.length}
          <button class="button" data-focus={lane} onclick={({ currentTarget }) => showMore(column, currentTarget)}>
            Show {Math.min(total - cards.length, MORE)} more
          </button>
        {/if}
      </section>
    {/each}
    {#if board.value?.length === 0}
      <Empty icon={Kanban} title="No tasks yet">
        <p class="faint">An agent works on a task by itself, and the work lands only once your checks have passed.</p>
      </Empty>
    {/if}
  </div>
</div>

<style>
  .page {
    outline: 0;
  }
  .column {
    --column-width: 56rem;
    gap: 1.25rem;
    padding-block: 1.25rem 3rem;
  }
</style>
