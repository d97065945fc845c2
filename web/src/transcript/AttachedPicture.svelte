<!-- @component Gives what it holds the source of an attached picture, which is empty until a far one has arrived. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HOST } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";

  let { id, children }: { id: string; children: Snippet<[string | undefined]> } = $props();
  const far = new Latest<string>();
  const wanted = $derived(HOST && deck.online ? id : "");

  $effect(() => {
    const id = wanted;
    if (id) void far.load(import("../hosts/attachments").then(({ picture }) => picture(id)));
  });
</script>

{@render children(HOST ? (far.value ?? undefined) : `/attachments/${encodeURIComponent(id)}`)}
