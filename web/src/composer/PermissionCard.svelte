<!-- @component A permission that the agent waits on, with all that it would do. -->
<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import type { Choice, Permission, Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import type { Shelf } from "../lib/state/shelf.svelte";
  import ToolSubject from "../transcript/ToolSubject.svelte";
  import { titleOfTool } from "../transcript/tools";
  import { firstClick } from "../ui/clicks";
  import Visible from "../ui/Visible.svelte";
  import RequestCard from "./RequestCard.svelte";

  interface Props {
    /** The session's host, if that is not the page's. */
    on?: Shelf;
    session: Pick<Session, "id" | "agent_name" | "folder">;
    request: Permission;
    others: number;
  }

  // Agents order their choices differently, and a habit of pressing 1 must not grant for ever.
  const ORDER = ["allow_once", "allow_always", "reject_once", "reject_always"];

  let { on = deck, session, request, others }: Props = $props();
  const action = new Action();
  /** What the agent says of the call, but for what only repeats its command. */
  const words = $derived.by(() => {
    const { title, command } = request.tool;
    if (!command) return titleOfTool(request.tool, session.folder);
    return title
      .split("\n")
      .filter((line) => !command.includes(line))
      .join("\n");
  });
  const choices = $derived(request.choices.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind)));
  let card: RequestCard;

  export const isOneChoice = true;
  export const focus = () => card.focus();

  export function numbered(number: number) {
    const choice = choices[number - 1];
    return choice && card.isSeen() ? { label: choice.label, give: () => answer(choice) } : undefined;
  }

  function answer(choice: Choice) {
    if (!on.online) return;
    void action.run(() => on.call("sessions/answer", { id: session.id, entry: request.id, choice: choice.id }));
  }
</script>

<RequestCard
  bind:this={card}
  label="Permission request"
  title="{session.agent_name} asks for permission"
  icon={Hand}
  tone="warn"
  {others}
  problem={action.problem}
  onnumber={(number) => numbered(number)?.give()}
>
  {#if words}<p class="verbatim"><Visible text={words} /></p>{/if}
  <ToolSubject tool={request.tool} folder={session.folder} whole />
  {#snippet buttons()}
    {#each choices as choice, index (index)}
      <button
        class={["button", { primary: choice.kind === "allow_once" }]}
        disabled={action.busy || !on.online}
        onclick={firstClick(() => (focus(), answer(choice)))}
      >
        {#if index < 9}<kbd class="wide-only" aria-hidden="true">{index + 1}</kbd>{/if}
        <span><Visible text={choice.label} /></span>
      </button>
    {/each}
  {/snippet}
</RequestCard>

<style>
  p {
    color: var(--ink-soft);
  }
  button {
    max-width: 100%;
    overflow-wrap: anywhere;
    @media (width < 48rem) {
      flex-grow: 1;
    }
  }
  kbd {
    margin-left: -0.25rem;
  }
</style>
