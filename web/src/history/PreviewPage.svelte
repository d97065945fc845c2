<!-- @component One page of a preview's entries, fetched when it comes near. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Page, Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import EntryView from "../transcript/EntryView.svelte";
  import Nearby from "../transcript/Nearby.svelte";
  import { ENTRY_PIXELS, GROUP_ENTRIES, spans } from "../transcript/spans";
  import ProblemBox from "../ui/ProblemBox.svelte";

  let { session, first, size }: { session: Session; first: number; size: number } = $props();
  const page = new Latest<Page>();
  const entries = $derived(page.value?.entries.slice(-size) ?? []);

  $effect(() => {
    if (deck.online && !page.value) {
      untrack(() => page.load(deck.call("sessions/page", { id: session.id, before: first + size })));
    }
  });
</script>

<ProblemBox problem={page.problem} />
{#each spans(first, first + size - 1, GROUP_ENTRIES) as group (group.first)}
  <Nearby name="group {group.first}" guess={group.size * ENTRY_PIXELS} ready={entries.length > 0}>
    {#each entries.slice(group.first - first, group.first - first + group.size) as entry (entry.id)}
      <EntryView {session} {entry} request={undefined} last={false} closing={false} />
    {/each}
  </Nearby>
{/each}
