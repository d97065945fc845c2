<script lang="ts">
  import Bell from "@lucide/svelte/icons/bell";
  import Inbox from "@lucide/svelte/icons/inbox";
  import { tick, untrack } from "svelte";
  import { stepTo } from "../lib/keys/roving";
  import { Action } from "../lib/state/action.svelte";
  import { HERE } from "../lib/state/host";
  import { machines } from "../shell/machines.svelte";
  import PageHeader from "../shell/PageHeader.svelte";
  import Empty from "../ui/Empty.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Item from "./Item.svelte";
  import { queue, type Needy } from "./queue.svelte";

  const GROUPS = ["Waiting for your answer", "Stopped short", "Ready to review"];
  const placeOf = ({ attention }: Needy) => (attention.action === "answer" ? 0 : attention.kind === "finished" ? 2 : 1);

  const clearing = new Action();
  // The oldest first, so that a new item moves no other in its group.
  const sorted = $derived(
    queue.sessions.toSorted((a, b) => Date.parse(a.attention.since) - Date.parse(b.attention.since)),
  );
  const groups = $derived(GROUPS.map((_, place) => sorted.filter((session) => placeOf(session) === place)));
  const unheard = $derived(machines.hosts?.all.filter(({ remote }) => remote.problem) ?? []);
  /** One at a time, since a number key answers whichever card is shown. */
  let opened = $state<string | null>(null);
  let page: HTMLElement;
  /** The place of the item that last had the focus, until that moves on purpose. */
  let focused = -1;

  const rows = () => [...page.querySelectorAll<HTMLElement>("[data-item]")];
  const rowOf = (target: EventTarget | null) => rows().findIndex((row) => row.contains(target as Node));

  function enter(row: HTMLElement | undefined) {
    (row?.querySelector<HTMLElement>("[data-main]:enabled, a[data-main]") ?? row?.querySelector("a") ?? page).focus();
  }

  // The focus of an item that goes passes to the next.
  $effect(() => {
    const asking = sorted.some(({ key, attention }) => key === opened && attention.entry !== null);
    if (!asking) untrack(() => (opened = null));
    void tick().then(() => {
      if (page && focused >= 0 && document.activeElement === document.body) enter(rows()[focused] ?? rows().at(-1));
    });
  });

  $effect(() => untrack(() => enter(rows()[0])));

  function onkeydown(event: KeyboardEvent) {
    const target = event.target as HTMLElement;
    if (target.closest("dialog")) return;
    const place = rowOf(target);
    const row = rows()[place];
    if (row && event.key === "Escape" && row.dataset.item === opened) {
      opened = null;
      return enter(row);
    }
    // A card's own keys scroll it and fill it in.
    if (target.closest("[data-armed]")) return;
    if (event.key === "Delete" && !event.repeat) row?.querySelector<HTMLElement>("[data-dismiss]")?.click();
    const next = stepTo(event, place, rows().length, "y");
    if (next === undefined) return;
    event.preventDefault();
    enter(rows()[next]);
  }

  function dismissAll(sessions: Needy[]) {
    const each = ({ id, attention, on }: Needy) => on.call("attention/dismiss", { id, since: attention.since });
    focused = 0;
    void clearing.run(() => Promise.all(sessions.map(each)));
  }
</script>

<svelte:window
  onfocusin={({ target }) => (focused = rowOf(target))}
  onpointerdown={({ target }) => (focused = rowOf(target))}
/>

<PageHeader title="Needs attention" everywhere>
  <a class="button quiet" href="{HERE}/settings/notifications"><Bell /> Notifications</a>
</PageHeader>
<!-- svelte-ignore a11y_no_static_element_interactions -->
<div class="page" tabindex="-1" bind:this={page} {onkeydown}>
  <div class="column stack">
    <ProblemBox problem={clearing.problem} />
    {#each unheard as { host } (host)}
      <p class="toned" data-tone="warn">
        {host} is not connected, so its items are as last seen, and new ones are missing.
      </p>
    {/each}
    {#each groups as sessions, place (place)}
      {#if sessions.length}
        <section class="stack" aria-label={GROUPS[place]}>
          <div class="row">
            <h2 class="label grow">{GROUPS[place]} <span class="faint">· {sessions.length}</span></h2>
            {#if place > 0 && sessions.length > 1}
              <button
                class="link"
                disabled={!sessions.some(({ on }) => on.online)}
                onclick={() => dismissAll(sessions)}
              >
                Dismiss these
              </button>
            {/if}
          </div>
          <ul class="frame ruled plain-list">
            {#each sessions as session (session.key)}
              {const open = $derived(opened === session.key && session.attention.entry !== null)}
              <Item {session} {open} ontoggle={() => (opened = open ? null : session.key)} />
            {/each}
          </ul>
        </section>
      {/if}
    {/each}
    {#if !sorted.length}
      <Empty icon={Inbox} title="Nothing needs you">
        <p class="faint">Requests, failures and finished work appear here.</p>
      </Empty>
    {/if}
  </div>
</div>

<style>
  .page {
    outline: 0;
  }
  .column {
    gap: 1.5rem;
    padding-block: 1.5rem 3rem;
    @media (width < 48rem) {
      padding: 1rem 0.75rem 2rem;
    }
  }
  .link {
    min-height: 1.5rem;
  }
</style>
