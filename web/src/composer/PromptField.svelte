<!-- @component The text of a draft, with completion and the history of prompts. -->
<script lang="ts">
  import { tick } from "svelte";
  import type { SlashCommand } from "../lib/api/types";
  import { isComposing } from "../lib/keys/composition";
  import { deck } from "../lib/state/deck.svelte";
  import type { Draft } from "../lib/state/drafts.svelte";
  import { pastedFiles } from "./attaching";
  import { completed, wordAt, type Word } from "./completion";
  import type { History } from "./history";
  import { deliveryOf, type Delivery } from "./keys";
  import Suggestions from "./Suggestions.svelte";

  interface Props {
    draft: Draft;
    history: History;
    commands: SlashCommand[];
    placeholder: string;
    oninput: () => void;
    onsend: (delivery: Delivery) => void;
    onfiles: (files: File[]) => void;
    onescape: () => void;
    onerror: (error: unknown) => void;
  }

  let { draft, history, commands, placeholder, oninput, onsend, onfiles, onescape, onerror }: Props = $props();
  const text = $derived(draft.content.text);
  let field: HTMLTextAreaElement;
  let suggestions = $state<Suggestions>();
  let activeId = $state<string>();
  /** Only typing asks for suggestions, so a recalled prompt does not take the arrow keys. */
  let typed = $state.raw<{ text: string; caret: number } | null>(null);
  const word = $derived(typed?.text === text ? wordAt(text, typed.caret) : null);

  export async function focus(caret?: number) {
    await tick();
    field?.focus();
    if (caret !== undefined) field?.setSelectionRange(caret, caret);
  }

  function write(text: string) {
    draft.update({ text });
    typed = { text, caret: field.selectionEnd };
    oninput();
  }

  function complete(word: Word, insert: string) {
    const result = completed(text, word, insert);
    draft.update({ text: result.text });
    void focus(result.caret);
  }

  const isOneLine = () => field.scrollHeight < 2.5 * parseFloat(getComputedStyle(field).lineHeight);

  /** The caret is left where the same key goes on to the next prompt. */
  async function recall(older: boolean) {
    typed = null;
    if (!(older ? await history.older() : history.newer())) return;
    await tick();
    await focus(older && !isOneLine() ? 0 : text.length);
  }

  function leavesText({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (shiftKey || ctrlKey || metaKey || altKey || field.selectionStart !== field.selectionEnd) return false;
    if (key === "ArrowUp") return deck.online && (field.selectionStart === 0 || isOneLine());
    return key === "ArrowDown" && history.walking && (field.selectionStart === text.length || isOneLine());
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    const delivery = deliveryOf(event);
    if (suggestions?.takes(event)) return event.preventDefault();
    if (event.key === "Escape" && suggestions?.isShown()) typed = null;
    else if (event.key === "Escape") return onescape();
    else if (leavesText(event)) recall(event.key === "ArrowUp").catch(onerror);
    else if (!delivery) return;
    else if (!event.repeat) onsend(delivery);
    event.preventDefault();
  }

  function onpaste(event: ClipboardEvent) {
    const files = pastedFiles(event);
    if (!files.length) return;
    event.preventDefault();
    onfiles(files);
  }

  function moved() {
    if (typed?.text === field.value && typed.caret !== field.selectionEnd) typed = null;
  }
</script>

{#if word}
  <Suggestions
    bind:this={suggestions}
    bind:activeId
    session={draft.session}
    {commands}
    {word}
    onpick={(insert) => complete(word, insert)}
  />
{/if}
<textarea
  autocomplete="off"
  bind:this={field}
  bind:value={() => text, write}
  aria-label="Prompt"
  aria-autocomplete="list"
  aria-controls={word && activeId && "suggestions"}
  aria-activedescendant={word && activeId}
  {placeholder}
  rows="1"
  {onkeydown}
  {onpaste}
  onkeyup={moved}
  onclick={moved}
  onblur={() => setTimeout(() => document.activeElement === field || (typed = null))}></textarea>

<style>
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
    &::placeholder {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
</style>
