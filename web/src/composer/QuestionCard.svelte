<!-- @component The agent's question: a form to fill in, or an address to visit. -->
<script lang="ts" module>
  import type { Question, Session } from "../lib/api/types";
  import type { Shelf } from "../lib/state/shelf.svelte";
  import { webAddress } from "../lib/text/addresses";
  import { choicesOf, defaultsOf, groupsOf, valuesOf, withChoice, type Filling } from "./forms";

  /** By session, so that a look at another one loses nothing. Answers may be private, and are not stored. */
  // eslint-disable-next-line svelte/prefer-svelte-reactivity
  const begun = new Map<string, { entry: number; filling: Filling }>();
</script>

<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import QuestionMark from "@lucide/svelte/icons/message-circle-question-mark";
  import { untrack } from "svelte";
  import { isComposing } from "../lib/keys/composition";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { firstClick } from "../ui/clicks";
  import Visible from "../ui/Visible.svelte";
  import Address from "./Address.svelte";
  import FormGroup from "./FormGroup.svelte";
  import { deliveryOf } from "./keys";
  import RequestCard from "./RequestCard.svelte";

  interface Props {
    /** The session's host, if that is not the page's. */
    on?: Shelf;
    session: Pick<Session, "id" | "agent_name">;
    /** The same one for as long as this is mounted. */
    request: Question;
    others: number;
  }

  let { on = deck, session, request, others }: Props = $props();
  const { id } = untrack(() => session);
  const key = untrack(() => `${on.host}/${id}`);
  const { id: entry, fields, text, url } = untrack(() => request);
  const address = URL.parse(webAddress(url ?? "") ?? "");
  const groups = groupsOf(fields);
  const choosing = groups.flatMap(({ field }, place) => (choicesOf(field).length ? [place] : []));
  const action = new Action();
  const disabled = $derived(action.busy || !on.online);
  const earlier = begun.get(key);
  let filling = $state.raw(earlier?.entry === entry ? earlier.filling : defaultsOf(fields));
  /** The place of the group that the number keys choose in. */
  let active = $state(choosing[0] ?? -1);
  let card: RequestCard;
  let form: HTMLFormElement;

  export const isOneChoice = groups.length === 1 && choosing.length === 1 && fields[0]?.kind !== "many";
  export const focus = () => card.focus();

  export function numbered(number: number) {
    const field = isOneChoice && card.isSeen() ? fields[0] : undefined;
    const choice = field && choicesOf(field)[number - 1];
    if (!choice) return undefined;
    return { label: choice.label, give: () => (fill(field.id, [choice.id]), answer(valuesOf(fields, filling))) };
  }

  function fill(field: string, texts: string[]) {
    filling = { ...filling, [field]: texts };
    begun.set(key, { entry, filling });
  }

  function answer(values: ReturnType<typeof valuesOf> | null) {
    if (disabled) return;
    // The button is about to be disabled, and would drop the focus.
    if (document.activeElement instanceof HTMLButtonElement) focus();
    void action.run(() => on.call("sessions/answer_question", { id, entry, values }).then(() => begun.delete(key)));
  }

  const boxes = () => [...form.querySelectorAll("[data-group]")];
  const inputAt = (place: number, index = 0) => boxes()[place]?.querySelectorAll<HTMLElement>("input, textarea")[index];

  function enter(place: number) {
    boxes()[place]?.scrollIntoView({ block: "nearest" });
    inputAt(place)?.focus();
  }

  function nextBlank(place: number): number {
    const given = valuesOf(fields, filling);
    return groups.findIndex(
      ({ field, other }, at) => at > place && !(field.id in given || (other && other.id in given)),
    );
  }

  function onnumber(number: number) {
    const place = active;
    const field = groups[place]?.field;
    const choice = field && choicesOf(field)[number - 1];
    inputAt(place, number - 1)?.focus();
    if (!choice) return;
    fill(field.id, withChoice(field, filling[field.id] ?? [], choice.id));
    if (field.kind !== "many" && choosing.includes(place + 1)) enter(place + 1);
  }

  /** Enter goes on to the next field that is blank, and sends the form once there is none. */
  function onkeydown(event: KeyboardEvent) {
    const { target } = event;
    if (isComposing(event) || !deliveryOf(event) || target instanceof HTMLButtonElement) return;
    event.preventDefault();
    if (event.repeat) return;
    const next =
      event.ctrlKey || event.metaKey ? -1 : nextBlank(boxes().findIndex((box) => box.contains(target as Node)));
    if (next < 0) form.requestSubmit();
    else enter(next);
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    answer(valuesOf(fields, filling));
  }

  function visit({ href }: URL) {
    open(href, "_blank", "noopener,noreferrer");
    answer({});
  }
</script>

<RequestCard
  bind:this={card}
  label="Question"
  title="{request.ours ? 'Splashdeck' : session.agent_name} {url === null
    ? 'has a question'
    : 'asks you to open an address'}"
  icon={QuestionMark}
  tone="busy"
  {others}
  problem={action.problem}
  {onnumber}
>
  <p class="verbatim text"><Visible {text} /></p>
  {#if address}<Address url={address} />{/if}
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
  <form bind:this={form} class="stack" {onsubmit} {onkeydown}>
    {#each groups as group, place (place)}
      <FormGroup
        {group}
        {filling}
        alone={groups.length === 1}
        numbered={place === active}
        onfill={fill}
        onfocusin={() => choosing.includes(place) && (active = place)}
      />
    {/each}
  </form>
  {#snippet buttons()}
    {#if address}
      <button class="button primary" {disabled} onclick={firstClick(() => visit(address))}>
        <ExternalLink /> Open in a new tab
      </button>
    {:else if url === null}
      <button class="button primary" {disabled} onclick={firstClick(() => form.requestSubmit())}>
        {fields.length ? "Answer" : "Accept"}
      </button>
    {/if}
    <button class="button" {disabled} onclick={firstClick(() => answer(null))}>Decline</button>
    {#if choosing.length}<span class="note wide-only keys">Numbers choose, and Enter goes on</span>{/if}
  {/snippet}
</RequestCard>

<style>
  .text {
    font-size: var(--text-body);
  }
  form {
    gap: 0.875rem;
    &:empty {
      display: none;
    }
  }
  .keys {
    margin-left: auto;
  }
</style>
