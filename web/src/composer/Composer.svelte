<!-- @component Where a prompt is written and sent. It stays in the draft until the daemon has accepted it. -->
<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import { untrack } from "svelte";
  import { problemOf } from "../lib/api/problems";
  import type { Controls, Problem, Session } from "../lib/api/types";
  import { offer, withShortcut } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { connecting } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import type { Draft } from "../lib/state/drafts.svelte";
  import { isBusy, isRunning } from "../lib/status";
  import { commandsOf, orderIn } from "../plans/slash";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import { attach } from "./attaching";
  import DropZone from "./DropZone.svelte";
  import { History } from "./history";
  import { DELIVERY_KEYS, isTouch, type Answerable, type Delivery } from "./keys";
  import Meters from "./Meters.svelte";
  import Pickers from "./Pickers.svelte";
  import PromptField from "./PromptField.svelte";
  import SendButtons from "./SendButtons.svelte";
  import Tray from "./Tray.svelte";

  interface Props {
    session: Session;
    controls: Controls;
    /** The same one for as long as this is mounted. */
    draft: Draft;
    /** Whether there is work to stop, and whether a prompt can join it. */
    active: boolean;
    steerable: boolean;
    /** The card of the request that waits. */
    card: Answerable | undefined;
    /** Brings the composer into sight. */
    reveal: () => Promise<void>;
    onsent: () => void;
  }

  const ROOM_FOR_TIPS = 440;

  let { session, controls, draft, active, steerable, card, reveal, onsent }: Props = $props();

  const { session: id, sending } = untrack(() => draft);
  const history = new History(
    untrack(() => draft),
    () => deck.call("sessions/prompts", { id }),
  );
  const stopping = new Action();
  const setting = new Action();
  let trouble = $state.raw<Problem | null>(null);
  let width = $state(0);
  let field: PromptField;
  let chooser: HTMLInputElement;
  /** A number typed alone under a request is offered as its answer, which takes Enter to give. */
  let typed = $state.raw<{ card?: Answerable; text: string; answer: ReturnType<Answerable["numbered"]> }>();

  const { text, attachments, aside } = $derived(draft.content);
  const answer = $derived(
    typed?.card === card && typed?.text === text && !attachments.length ? typed.answer : undefined,
  );
  const busy = $derived(isBusy(session));
  const written = $derived(/\S/.test(text) || attachments.length > 0);
  const ready = $derived(deck.online && written && !sending.busy && !draft.arriving.length);
  /** A task has the session to itself, so nothing can be queued. */
  const reserved = $derived(isRunning(deck.taskOf(session)));
  const halting = $derived(stopping.busy || session.state === "stopping");
  const placeholder = $derived.by(() => {
    if (card && !isTouch())
      return card.isOneChoice ? "Type a number, or Esc for the request" : "Press Esc to go to the request";
    if (reserved) return "A task is running here";
    if (active) return `Queue a prompt for ${session.agent_name}`;
    if (width < ROOM_FOR_TIPS) return `Message ${session.agent_name}`;
    return `Message ${session.agent_name}: @ for files, / for commands`;
  });

  offer("composer.focus", () => reveal().then(() => field.focus()));
  offer(
    "composer.attach",
    () => reveal().then(() => chooser.click()),
    () => deck.online,
  );
  offer("turn.stop", stop, () => active && !halting && deck.online);

  $effect(() => {
    // While the session is busy, the prompt that it keeps may yet be delivered.
    if (!busy) untrack(() => session.draft && !text && !sending.busy && draft.update({ text: session.draft }));
  });

  export function focus() {
    if (!isTouch()) void field?.focus();
  }

  export function add(more: string) {
    draft.update({ text: /\S$/.test(text) ? `${text}${more.includes("\n") ? "\n\n" : " "}${more}` : text + more });
    void field.focus(text.length);
  }

  /** Runs a command that may have to start the agent. If that is what fails, the session's recovery shows it. */
  async function reach(action: Action, work: () => Promise<unknown>) {
    trouble = sending.problem = stopping.problem = setting.problem = null;
    await action.run(work);
    if (action.problem && action.problem.message === deck.sessions.get(id)?.problem?.message) {
      connecting(id).problem = action.problem;
      action.problem = null;
    }
  }

  function send(delivery: Delivery) {
    if (!ready) return;
    const sent = draft.content;
    const if_busy = delivery === "steer" && !steerable ? "queue" : delivery;
    focus();
    const order = orderIn(sent.text, session, controls.commands);
    void reach(sending, async () => {
      if (order) {
        const { obey } = await import("../plans/commands");
        return obey(order, session, () => draft.delivered({ text: sent.text, attachments: [] }));
      }
      await deck.call("sessions/prompt", {
        id,
        text: sent.text,
        attachments: sent.attachments.map(({ id }) => id),
        if_busy,
      });
      draft.delivered(sent);
      history.restart();
      onsent();
    });
  }

  function enter(delivery: Delivery) {
    if (!answer || delivery !== "queue") return send(delivery);
    if (!deck.online) return;
    answer.give();
    draft.update({ text: "" });
  }

  function oninput() {
    trouble = null;
    typed = { card, text, answer: /^[1-9]$/.test(text) && !isTouch() ? card?.numbered(Number(text)) : undefined };
  }

  function stop() {
    void reach(stopping, () => deck.call("work/cancel", { id }));
  }

  function onerror(error: unknown) {
    trouble = problemOf(error);
  }

  function onfiles(files: File[]) {
    trouble = null;
    attach(draft, files).catch(onerror);
    void reveal().then(focus);
  }

  function onchange() {
    onfiles([...(chooser.files ?? [])]);
    chooser.value = "";
  }

  function detach(removed: string) {
    draft.update({ attachments: attachments.filter(({ id }) => id !== removed) });
    focus();
  }
</script>

<DropZone {onfiles} />
<ProblemBox problem={trouble ?? sending.problem ?? stopping.problem ?? setting.problem} />
<div class="whole" bind:clientWidth={width}>
  <div class="composer">
    <Tray {attachments} arriving={draft.arriving} onremove={detach} />
    <PromptField
      bind:this={field}
      {draft}
      {history}
      commands={commandsOf(session, controls.commands)}
      {placeholder}
      {oninput}
      {onfiles}
      {onerror}
      onsend={enter}
      onescape={() => card?.focus()}
    />
    <div class="row foot">
      <input bind:this={chooser} type="file" multiple hidden {onchange} />
      <button
        class="button quiet icon"
        aria-label="Attach files"
        title={withShortcut("Attach images or files", "composer.attach")}
        disabled={!deck.online}
        onclick={() => chooser.click()}
      >
        <Paperclip />
      </button>
      <Pickers
        options={controls.options}
        busy={setting.busy}
        onpick={(option, value) => reach(setting, () => deck.call("sessions/set_option", { id, option, value }))}
        {reveal}
        ondone={focus}
      />
      <SendButtons
        {active}
        {steerable}
        written={written && !answer && !reserved}
        {ready}
        stopping={halting}
        onsend={send}
        onstop={stop}
      />
    </div>
  </div>
  <div class="row note under">
    <p aria-live="polite">
      {#if answer}
        <strong class="toned" data-tone="warn">
          <kbd>Enter</kbd> answers “<Visible text={answer.label} oneLine />”
        </strong>
      {:else if draft.unsaved}
        <span class="toned" data-tone="warn">This draft is too large to survive a reload.</span>
      {:else if sending.busy && session.state === "starting"}
        Starting {session.agent_name}…
      {:else if aside}
        Your draft is kept. <button class="link" onclick={() => (history.home(), focus())}>Go back to it</button>
      {:else if active && written && !reserved}
        <span class="keys">
          {#if steerable}<kbd>{DELIVERY_KEYS.steer}</kbd> steers{/if}
          <kbd>{DELIVERY_KEYS.interrupt}</kbd> interrupts
        </span>
      {/if}
    </p>
    {#if !answer}<Meters usage={controls.usage} />{/if}
  </div>
</div>

<style>
  .whole {
    flex: none;
    margin-bottom: -0.625rem;
  }
  .composer {
    position: relative;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
    &:has(:global(textarea:focus)) {
      border-color: var(--accent);
      box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 14%, transparent);
    }
  }
  .foot {
    position: relative;
    flex-wrap: wrap;
    align-items: end;
    gap: 0.25rem 0;
    padding: 0.25rem 0.5rem 0.5rem 0.375rem;
  }
  .under {
    container-type: inline-size;
    flex-wrap: wrap;
    gap: 0 1rem;
    min-height: 1.5rem;
    padding: 0.3125rem 0.5rem 0;
  }
  kbd {
    font-family: inherit;
  }
  p:has(.keys) {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  @container (width < 34rem) {
    .keys {
      display: none;
    }
  }
  .keys kbd {
    color: var(--ink-soft);
    + kbd {
      margin-left: 0.375rem;
    }
  }
</style>
