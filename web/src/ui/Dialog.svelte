<!-- @component A modal form, open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { modal } from "./modal";
  import ProblemBox from "./ProblemBox.svelte";

  interface Props {
    title: string;
    /** The label of the button that submits it. */
    verb: string;
    action: Action;
    ready?: boolean;
    /** Submitting it cannot be undone. */
    grave?: boolean;
    wide?: boolean;
    /** There is nothing left to cancel. */
    alone?: boolean;
    onsubmit: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }

  let { title, verb, action, ready = true, grave, wide, alone, onsubmit, onclose, children }: Props = $props();
  let dialog: HTMLDialogElement;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void action.run(onsubmit);
  }

  /** In a field of several lines, Enter alone starts another. */
  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    if (ready && deck.online) dialog.querySelector("form")?.requestSubmit();
  }
</script>

<dialog class={["modal", { wide }]} bind:this={dialog} aria-label={title} {onclose} {onkeydown} {@attach modal}>
  <form onsubmit={submit}>
    <h2>{title}</h2>
    <div class="stack body">{@render children()}</div>
    <footer class="stack">
      <ProblemBox problem={action.problem} />
      <div class="row buttons">
        {#if !alone}<button class="button" type="button" onclick={() => dialog.close()}>Cancel</button>{/if}
        <button class={["button primary", { grave }]} disabled={!ready || !deck.online} aria-disabled={action.busy}>
          {verb}
        </button>
      </div>
    </footer>
  </form>
</dialog>

<style>
  dialog {
    width: 32rem;
    font-size: var(--text-ui);
    &.wide {
      width: 40rem;
    }
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: calc(var(--screen-height) - 2 * var(--modal-gap));
  }
  h2 {
    padding: 1rem 1.25rem 0;
    font-size: 0.9375rem;
  }
  .body {
    gap: 1rem;
    overflow-y: auto;
    padding: 0.875rem 1.25rem 1.25rem;
  }
  footer {
    padding: 0.75rem 1.25rem;
    border-top: var(--border);
  }
  .buttons {
    justify-content: end;
  }
</style>
