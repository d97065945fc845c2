<!-- @component The prompts that wait for the turn to end. -->
<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import CornerDownRight from "@lucide/svelte/icons/corner-down-right";
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import X from "@lucide/svelte/icons/x";
  import Zap from "@lucide/svelte/icons/zap";
  import { tick, type Component } from "svelte";
  import type { Queue, QueuedPrompt } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import type { Draft, QueueEdit } from "../lib/state/drafts.svelte";
  import { firstClick } from "../ui/clicks";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import QueueEditor from "./QueueEditor.svelte";

  interface Props {
    queue: Queue;
    draft: Draft;
    active: boolean;
    steerable: boolean;
    /** Whether a request needs the room. */
    crowded: boolean;
    oncompose: (text: string) => void;
    /** What had the focus is gone. */
    ondone: () => void;
  }

  const PREVIEW_CHARS = 300;

  let { queue, draft, active, steerable, crowded, oncompose, ondone }: Props = $props();
  const id = $derived(draft.session);
  const edit = $derived(draft.content.edit);
  const gone = $derived(edit !== null && !queue.prompts.some(({ id }) => id === edit.prompt));
  // One list holds the editor throughout, so that it keeps the focus if its prompt is sent.
  const rows = $derived(edit && gone ? [{ id: edit.prompt } as QueuedPrompt, ...queue.prompts] : queue.prompts);
  const action = new Action();
  const disabled = $derived(!deck.online || edit !== null);
  let unfolded = $derived(!crowded);
  let list = $state<HTMLElement>();

  async function begin({ id: prompt, text }: QueuedPrompt) {
    draft.update({ edit: { prompt, text, hold: "" } });
    void tick().then(() => list?.querySelector("textarea")?.focus());
    if (queue.held) return;
    await deck.call("queue/hold", { id, held: true });
    change({ hold: queue.held });
  }

  function change(changes: Partial<QueueEdit>) {
    if (edit) draft.update({ edit: { ...edit, ...changes } });
  }

  async function finish({ prompt, text, hold }: QueueEdit, save: boolean) {
    if (save && gone) oncompose(text);
    else if (save) await deck.call("queue/edit", { id, prompt, text });
    draft.update({ edit: null });
    ondone();
    // A hold for another reason, such as a Stop in the meantime, is the user's to lift.
    if (hold && hold === queue.held) await deck.call("queue/hold", { id, held: false });
  }

  async function move(prompt: string, to: number) {
    const button = document.activeElement as HTMLButtonElement;
    await deck.call("queue/move", { id, prompt, to });
    await tick();
    (button.disabled ? button.closest("li")?.querySelector("button") : button)?.focus();
  }

  const thenLeave = (call: Promise<unknown>) => call.then(ondone);
</script>

{#snippet tool(label: string, Icon: Component, work: () => Promise<unknown>, possible = true)}
  <button
    class="button quiet icon"
    aria-label={label}
    title={label}
    disabled={disabled || !possible}
    onclick={firstClick(() => action.run(work))}
  >
    <Icon />
  </button>
{/snippet}

{#if rows.length}
  <section aria-label="Queue">
    <header class="row">
      <button class="row label fold" aria-expanded={unfolded || edit !== null} onclick={() => (unfolded = !unfolded)}>
        {#if unfolded || edit}<ChevronDown />{:else}<ChevronRight />{/if}
        {queue.prompts.length} queued
      </button>
      {#if queue.held && queue.held === edit?.hold}
        <span class="grow note">Held while you edit</span>
      {:else if queue.held}
        <span class="grow note toned" data-tone="warn" role="status">{queue.held}</span>
        <button
          class="button"
          {disabled}
          onclick={() => action.run(() => thenLeave(deck.call("queue/hold", { id, held: false })))}
        >
          Resume
        </button>
      {/if}
    </header>
    {#if unfolded || edit}
      <ol class="plain-list" bind:this={list}>
        {#each rows as queued, place (queued.id)}
          {const prompt = $derived(queued.id)}
          <li class="row">
            {#if edit?.prompt === prompt}
              <QueueEditor
                bind:text={() => edit?.text ?? "", (text) => change({ text })}
                {gone}
                disabled={action.busy || !deck.online}
                onsave={() => action.run(() => finish(edit, true))}
                oncancel={() => action.run(() => finish(edit, false))}
              />
            {:else}
              {const names = $derived(queued.attachments.map(({ name }) => name).join(", "))}
              <button
                class="grow truncate text"
                title="Edit"
                {disabled}
                onclick={() => action.run(() => begin(queued))}
              >
                <span class="unseen">Edit:</span>
                {queued.text.slice(0, PREVIEW_CHARS) || names}
              </button>
              {#if names}<span class="row note files" title={names}><Paperclip />{queued.attachments.length}</span>{/if}
              {#if rows.length > 1}
                {@render tool("Move up", ArrowUp, () => move(prompt, place - 1), place > 0)}
                <span class="row wide-only">
                  {@render tool("Move down", ArrowDown, () => move(prompt, place + 1), place < rows.length - 1)}
                </span>
              {/if}
              {#if steerable}
                {@render tool("Steer with this now", CornerDownRight, () =>
                  thenLeave(deck.call("queue/send", { id, prompt, if_busy: "steer" })),
                )}
              {/if}
              {@render tool(active ? "Interrupt and send this now" : "Send this now", Zap, () =>
                thenLeave(deck.call("queue/send", { id, prompt, if_busy: "interrupt" })),
              )}
              {@render tool("Remove", X, () => thenLeave(deck.call("queue/remove", { id, prompt })))}
            {/if}
          </li>
        {/each}
      </ol>
    {/if}
    {#if action.problem}<div class="problem"><ProblemBox problem={action.problem} /></div>{/if}
  </section>
{/if}

<style>
  section {
    flex: none;
    border: var(--border);
    border-radius: var(--radius-large);
    background: var(--well);
  }
  header {
    min-height: 1.875rem;
    padding: 0.125rem 0.25rem 0.125rem 0.5rem;
    .button {
      min-height: 1.625rem;
      margin-block: 0.125rem;
    }
    .toned {
      color: var(--tone);
    }
  }
  .fold {
    display: flex;
    flex: none;
    align-self: stretch;
    gap: 0.25rem;
  }
  ol {
    max-height: min(11rem, 24dvh);
    overflow-y: auto;
  }
  li {
    position: relative;
    gap: 0;
    padding: 0.0625rem 0.25rem 0.0625rem 0.5rem;
    border-top: var(--border);
    button {
      outline-offset: -2px;
    }
  }
  .text {
    padding: 0.3125rem 0.375rem;
    border-radius: var(--radius);
    cursor: text;
    &:hover:not(:disabled) {
      background: var(--hover);
    }
  }
  .files {
    flex: none;
    gap: 0.125rem;
    padding-inline: 0.375rem;
  }
  .problem {
    padding: 0.25rem;
  }
</style>
