<!-- @component The card for a request of either kind. Each request gets a new one, which must be read anew. -->
<script lang="ts">
  import type { Permission, Question, Session } from "../lib/api/types";
  import type { Shelf } from "../lib/state/shelf.svelte";
  import type { Answerable } from "./keys";
  import PermissionCard from "./PermissionCard.svelte";
  import QuestionCard from "./QuestionCard.svelte";

  interface Props {
    /** The session's host, if that is not the page's. */
    on?: Shelf;
    session: Session;
    request: Permission | Question | undefined;
    others: number;
    card: Answerable | undefined;
  }

  let { on, session, request, others, card = $bindable() }: Props = $props();
  const id = $derived(request?.id);
</script>

{#key id}
  {#if request?.type === "permission"}
    <PermissionCard bind:this={card} {on} {session} {request} {others} />
  {:else if request}
    <QuestionCard bind:this={card} {on} {session} {request} {others} />
  {/if}
{/key}
