<!-- @component Draws an entry as it is, and again in full once its clipped parts have been fetched. -->
<script lang="ts" generics="T extends Entry">
  import type { Snippet } from "svelte";
  import type { Entry } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";

  /** `fetch` is false if nothing is clipped, or while the entry is still changing. */
  let { session, entry, fetch, children }: { session: string; entry: T; fetch: boolean; children: Snippet<[T]> } =
    $props();
  const whole = new Latest<Entry>();
  const id = $derived(session);
  const wanted = $derived(fetch && deck.online ? entry : null);

  $effect(() => {
    if (wanted) void whole.load(deck.call("sessions/entry", { id, entry: wanted.id }));
  });
</script>

{@render children((fetch && (whole.value as T | null)) || entry)}
<ProblemBox problem={whole.problem} />
