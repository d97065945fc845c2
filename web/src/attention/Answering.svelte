<!-- @component A session's request, live from its transcript, on the card that its own screen shows. -->
<script lang="ts">
  import { untrack } from "svelte";
  import AnyRequest from "../composer/AnyRequest.svelte";
  import type { Answerable } from "../composer/keys";
  import { Conversation } from "../lib/state/conversation.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import type { Needy } from "./queue.svelte";

  let { session }: { session: Needy } = $props();
  const { on } = untrack(() => session);
  const conversation = new Conversation(on);
  const id = $derived(session.id);
  const pending = $derived(conversation.transcript?.pending ?? []);
  const request = $derived(pending.find((request) => request.id === session.attention.entry));
  let card = $state.raw<Answerable>();
  let box: HTMLElement;

  $effect(() => {
    const watched = id;
    if (on.online) return untrack(() => conversation.watch(watched));
  });

  $effect(() => {
    if (!card) return;
    card.focus();
    box.scrollIntoView({ block: "nearest" });
  });
</script>

<div bind:this={box}>
  <AnyRequest bind:card {on} {session} {request} others={pending.length - 1} />
  <ProblemBox problem={conversation.problem} />
</div>

<style>
  div {
    scroll-margin: 4rem 0 1rem;
  }
</style>
