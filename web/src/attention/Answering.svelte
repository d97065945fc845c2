<!-- @component A session's request, live from its transcript, on the card that its own screen shows. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Answerable } from "../composer/keys";
  import PermissionCard from "../composer/PermissionCard.svelte";
  import QuestionCard from "../composer/QuestionCard.svelte";
  import { Conversation } from "../lib/state/conversation.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import type { Needy } from "./queue.svelte";

  let { session }: { session: Needy } = $props();
  const conversation = new Conversation();
  const id = $derived(session.id);
  const pending = $derived(conversation.transcript?.pending ?? []);
  const request = $derived(pending.find((request) => request.id === session.attention.entry));
  let card = $state.raw<Answerable>();
  let box: HTMLElement;

  $effect(() => {
    const watched = id;
    if (deck.online) return untrack(() => conversation.watch(watched));
  });

  $effect(() => {
    if (!card) return;
    card.focus();
    box.scrollIntoView({ block: "nearest" });
  });
</script>

<div bind:this={box}>
  {#key request?.id}
    {#if request?.type === "permission"}
      <PermissionCard bind:this={card} {session} {request} others={pending.length - 1} />
    {:else if request}
      <QuestionCard bind:this={card} {session} {request} others={pending.length - 1} />
    {/if}
  {/key}
  <ProblemBox problem={conversation.problem} />
</div>

<style>
  div {
    scroll-margin: 4rem 0 1rem;
  }
</style>
