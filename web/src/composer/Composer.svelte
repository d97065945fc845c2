<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Square from "@lucide/svelte/icons/square";
  import { untrack } from "svelte";
  import type { Controls, Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { connecting } from "../lib/state/connecting";
  import { deck } from "../lib/state/deck.svelte";
  import { draftOf, setDraft } from "../lib/state/drafts.svelte";
  import { isBusy, isRunning } from "../lib/status";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import OptionPicker from "./OptionPicker.svelte";
  import SlashMenu from "./SlashMenu.svelte";
  import UsageReadout from "./UsageReadout.svelte";

  const ORDER = ["model", "mode", "effort", "other"];

  interface Props {
    session: Session;
    controls: Controls;
    onsent: () => void;
    onescape: () => void;
  }

  let { session, controls, onsent, onescape }: Props = $props();

  const keyboard = matchMedia("(pointer: fine)").matches;
  const sending = new Action();
  const stopping = new Action();
  const setting = new Action();
  const text = $derived(draftOf(session.id));
  const options = $derived(controls.options.toSorted((a, b) => ORDER.indexOf(a.category) - ORDER.indexOf(b.category)));
  const undelivered = $derived(session.draft);
  const active = $derived(isBusy(session) || isRunning(deck.taskOf(session)));
  const ready = $derived(
    deck.online && !sending.busy && (!isBusy(session) || session.state === "starting") && text.trim() !== "",
  );
  const problem = $derived(sending.problem ?? stopping.problem ?? setting.problem);
  let field: HTMLTextAreaElement;
  let menu: SlashMenu;
  let suggestion = $state<string>();

  $effect(() => {
    if (undelivered) untrack(() => text || setDraft(session.id, undelivered));
  });

  $effect(() => {
    // Focus would raise a phone's keyboard, and would keep the number keys from a waiting request.
    if (keyboard && untrack(() => session.state !== "waiting")) field.focus();
  });

  /** Runs a command that may have to start the agent. If that is what fails, the session's recovery shows it. */
  async function reach(action: Action, work: (id: string) => Promise<unknown>) {
    const { id } = session;
    sending.problem = stopping.problem = setting.problem = null;
    await action.run(() => work(id));
    if (action.problem && action.problem.message === deck.sessions.get(id)?.problem?.message) {
      connecting(id).problem = action.problem;
      action.problem = null;
    }
  }

  async function send(id: string) {
    const sent = text;
    await deck.call("sessions/prompt", { id, text: sent });
    // Whatever was typed after it meanwhile is the start of the next prompt.
    if (draftOf(id).startsWith(sent)) setDraft(id, draftOf(id).slice(sent.length));
    onsent();
  }

  function onkeydown(event: KeyboardEvent) {
    // Safari ends a composition before the Enter that confirms it, which only the key code then betrays.
    if (event.isComposing || event.keyCode === 229) return;
    if (menu.takes(event)) return event.preventDefault();
    if (event.key === "Escape") return onescape();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (ready) void reach(sending, send);
  }

  function complete(completed: string) {
    setDraft(session.id, completed);
    field.focus();
  }
</script>

<ProblemBox {problem} />
<div class="composer">
  <SlashMenu bind:this={menu} bind:activeId={suggestion} commands={controls.commands} {text} onpick={complete} />
  <textarea
    bind:this={field}
    bind:value={() => text, (value) => setDraft(session.id, value)}
    aria-label="Prompt"
    aria-activedescendant={suggestion}
    placeholder={keyboard && session.state === "waiting"
      ? "Answer above, or press Esc and then its number"
      : `Message ${session.agent_name}${controls.commands.length ? ", or type / for commands" : ""}`}
    rows="2"
    {onkeydown}></textarea>
  <div class="row foot">
    <div class="row grow options">
      {#each options as option (option.id)}
        <OptionPicker
          {option}
          disabled={setting.busy || !deck.online}
          onpick={(value) => reach(setting, (id) => deck.call("sessions/set_option", { id, option: option.id, value }))}
        />
      {/each}
      <UsageReadout usage={controls.usage} />
    </div>
    {#if active}
      {const asked = $derived(stopping.busy || session.state === "stopping")}
      <button
        class="button stop"
        disabled={asked || !deck.online}
        onclick={() => reach(stopping, (id) => deck.call("work/cancel", { id }))}
      >
        <Square />
        {asked ? "Stopping…" : "Stop"}
      </button>
    {:else}
      <button
        class="button primary icon"
        aria-label="Send"
        title="Send (Enter)"
        disabled={!ready}
        onclick={() => reach(sending, send)}
      >
        <ArrowUp />
      </button>
    {/if}
  </div>
</div>

<style>
  .composer {
    position: relative;
    flex: none;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--raised);
    box-shadow: var(--shadow);
    &:has(textarea:focus) {
      border-color: var(--accent);
      box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 14%, transparent);
    }
  }
  textarea {
    display: block;
    width: 100%;
    min-height: 2.75rem;
    max-height: 30dvh;
    padding: 0.6875rem 0.875rem 0.25rem;
    border: 0;
    outline: 0;
    background: none;
    font-size: var(--text-body);
    field-sizing: content;
    resize: none;
  }
  .foot {
    align-items: end;
    padding: 0.25rem 0.5rem 0.5rem;
  }
  .options {
    flex-wrap: wrap;
    gap: 0 0.125rem;
    min-height: 1.875rem;
  }
  @media (width < 48rem) {
    .options {
      flex-wrap: nowrap;
      overflow-x: auto;
      scrollbar-width: none;
      mask-image: linear-gradient(to left, transparent, var(--ink) 1rem);
      padding-right: 1rem;
    }
  }
  .stop :global(.lucide) {
    width: 10px;
    fill: currentColor;
  }
</style>
