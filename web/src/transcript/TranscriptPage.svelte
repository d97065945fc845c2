<!-- @component One page of entries, which is fetched and kept in memory for as long as this is drawn. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Span } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { PAGE_ENTRIES } from "../lib/state/transcript";
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { hiddenIn, spanOf } from "./aside";
  import AsideLine from "./AsideLine.svelte";
  import EntryView from "./EntryView.svelte";
  import { ENTRY_PIXELS, GROUP_ENTRIES, groupOf, spans } from "./spans";
  import Nearby from "./Nearby.svelte";
  import type { Line } from "./tools";

  let { page, lines, lastId, folded }: { page: number; lines: Line[]; lastId: number; folded: Span[] } = $props();
  const desk = useDesk();
  const { conversation } = desk;
  const loading = new Latest<unknown>();
  const number = $derived(page);
  const last = $derived(Math.min((page + 1) * PAGE_ENTRIES, lastId));
  const groups = $derived(
    spans(page * PAGE_ENTRIES + 1, last, GROUP_ENTRIES).filter((group) => hiddenIn(folded, group) < group.size),
  );
  const grouped = $derived(Map.groupBy(lines, ({ entry }) => groupOf(entry.id)));
  const ends = $derived(lines.filter(({ entry }) => entry.type === "turn_end").map(({ entry }) => entry.id));
  const load = () => loading.load(conversation.load(number));

  $effect(() => conversation.keep(number));
  $effect(() => {
    if (conversation.syncs) void untrack(load);
  });
</script>

{#if loading.problem && deck.online}
  <div class="trouble">
    <ProblemBox problem={loading.problem}><button class="button" onclick={load}>Try again</button></ProblemBox>
  </div>
{:else if !lines.length && !deck.online}
  <p class="trouble note">These messages load when Splashdeck is back.</p>
{/if}
{#each groups as { first, size } (first)}
  {const own = $derived(grouped.get(first) ?? [])}
  {const hidden = $derived(hiddenIn(folded, { first, size }))}
  <Nearby
    name="group {first}"
    {hidden}
    guess={(size - hidden) * ENTRY_PIXELS}
    keep={first + size + 2 > lastId}
    ready={own.length > 0 || grouped.has(first - GROUP_ENTRIES)}
  >
    {#each own as { entry, request } (entry.id)}
      {const aside = $derived(spanOf(desk.session.set_aside, entry.id))}
      {#if aside?.first === entry.id}<AsideLine span={aside} />{/if}
      {#if !spanOf(folded, entry.id)}
        <EntryView
          aside={aside !== undefined}
          session={desk.session}
          {entry}
          {request}
          sought={entry.id === desk.layout.sought?.entry}
          last={entry.id === lastId}
          closing={ends.includes(entry.id + 1)}
        />
      {/if}
    {/each}
  </Nearby>
{/each}

<style>
  .trouble {
    position: sticky;
    top: 0.75rem;
    overflow-anchor: none;
  }
</style>
