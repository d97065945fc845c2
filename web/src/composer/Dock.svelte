<!-- @component Where the user speaks: the request that waits for them, the queue, and the composer. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import { offer } from "../lib/keys/offers.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { draftOf } from "../lib/state/drafts.svelte";
  import { isBusy, isRunning } from "../lib/status";
  import { useDesk } from "../session/desk.svelte";
  import AnyRequest from "./AnyRequest.svelte";
  import Composer from "./Composer.svelte";
  import { isTextField, type Answerable } from "./keys";
  import QueueList from "./QueueList.svelte";

  const desk = useDesk();
  const draft = draftOf(desk.session.id);
  const { session, controls } = $derived(desk);
  // Output changes the transcript at every frame, and none of that gets past this line.
  const pending = $derived(desk.transcript.pending);
  const request = $derived(pending[0]);
  const requestId = $derived(request?.id);
  const active = $derived(isBusy(session) || isRunning(deck.taskOf(session)));
  const steerable = $derived(controls.abilities.steering && ["working", "waiting"].includes(session.state));
  let card = $state.raw<Answerable>();
  let composer: Composer;
  let slot = $state<HTMLElement>();

  desk.compose = (text) => composer.add(text);
  offer(
    "request.focus",
    () => desk.showConversation().then(() => card?.focus()),
    () => request !== undefined,
  );

  $effect(() => untrack(() => (request ? card?.focus() : composer.focus())));

  // The focus of a card that goes passes to the next, unless the user was typing, whose digits are no answer.
  $effect.pre(() => {
    const waiting = requestId !== undefined;
    const focused = document.activeElement;
    if (!untrack(() => slot)?.contains(focused)) return;
    void tick().then(() => (waiting && !isTextField(focused) ? card : composer)?.focus());
  });

  const onsent = () => desk.followOutput();
</script>

<div class="slot" bind:this={slot}>
  <AnyRequest bind:card {session} {request} others={pending.length - 1} />
</div>
<QueueList
  queue={controls.queue}
  {draft}
  {active}
  {steerable}
  crowded={request !== undefined}
  oncompose={(text) => composer.add(text)}
  ondone={() => composer?.focus()}
/>
<Composer
  bind:this={composer}
  {session}
  {controls}
  {draft}
  {active}
  {steerable}
  card={request && card}
  reveal={desk.showConversation}
  {onsent}
/>

<style>
  .slot {
    display: contents;
  }
</style>
