<!-- @component One review comment, to read or to edit. -->
<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash";
  import { nameOf } from "../files/paths";
  import type { Comment } from "../lib/api/types";
  import { isComposing } from "../lib/keys/composition";
  import Visible from "../ui/Visible.svelte";
  import { linesLabel } from "./anchors";
  import type { Comments, Where } from "./comments.svelte";

  interface Props {
    comments: Comments;
    comment: Comment;
    where: Where;
    /** The number of its first line, where a diff shows that. Otherwise it quotes its lines. */
    start?: number;
    /** Makes its heading a link, with the file's name. */
    onopen?: () => void;
    /** Takes the focus once its field or the whole card has gone. */
    onleave: () => void;
  }

  let { comments, comment, where, start, onopen, onleave }: Props = $props();
  const place = $derived(comments.placeOf(comment));
  const label = $derived(linesLabel({ ...comment, start: start ?? place ?? comment.start }));
  const editing = $derived(comments.editing?.id === comment.id && comments.editing.where === where);

  function leave(how: () => void) {
    onleave();
    how();
  }

  function onkeydown(event: KeyboardEvent) {
    // A phone's keyboard has no other way to start a line.
    const saves = event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches;
    if (isComposing(event) || !(saves || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    // Escape keeps what was typed. Only Cancel throws it away.
    leave(() => comments.finish());
  }

  /** The field is made anew when its line moves, and must not then take the focus from somewhere else. */
  function takeFocus(field: HTMLTextAreaElement) {
    const { summoned } = comments;
    if (!summoned && document.activeElement !== document.body) return;
    comments.summoned = false;
    field.focus({ preventScroll: true });
    if (summoned) requestAnimationFrame(() => field.closest(".card")?.scrollIntoView({ block: "nearest" }));
  }
</script>

<div class="card" role="group" aria-label="Comment on {label}">
  <div class="row head">
    {#if onopen}
      <button class="link truncate" title={comment.path} onclick={onopen}>
        <Visible text={nameOf(comment.path)} oneLine />
      </button>
    {/if}
    <span class="note lines">{label}</span>
    {#if place === null}<span class="badge" data-tone="warn">Outdated</span>{/if}
    <span class="grow"></span>
    {#if !editing}
      <button class="button quiet icon" aria-label="Edit" title="Edit" onclick={() => comments.edit(comment, where)}>
        <Pencil />
      </button>
      <button
        class="button quiet icon"
        aria-label="Delete"
        title="Delete"
        onclick={() => leave(() => comments.remove(comment.id))}
      >
        <Trash />
      </button>
    {/if}
  </div>
  {#if start === undefined}
    {const quoted = $derived(where === "list" ? comment.lines.slice(0, 2) : comment.lines)}
    <blockquote class="mono">
      {#each quoted as line, index (index)}
        <div class={where === "list" ? "truncate" : "verbatim"}><Visible text={line.replace(/\r$/, "")} /></div>
      {/each}
      {#if quoted.length < comment.lines.length}<div>…</div>{/if}
    </blockquote>
  {/if}
  {#if editing}
    <textarea
      class="field growing"
      rows="2"
      aria-label="Comment"
      placeholder="What should the agent change?"
      bind:value={() => comment.text, (text) => comments.change(comment.id, { text })}
      {onkeydown}
      {@attach takeFocus}></textarea>
    <div class="row buttons">
      <button class="button quiet" onclick={() => leave(() => comments.cancel())}>Cancel</button>
      <button class="button" disabled={!comment.text.trim()} onclick={() => leave(() => comments.finish())}>
        Save
      </button>
    </div>
  {:else}
    <p class="verbatim">{comment.text}</p>
  {/if}
</div>

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.25rem;
    padding: 0.125rem 0.625rem 0.5rem;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius);
    background: var(--raised);
    font: var(--text-ui) / 1.5 var(--sans);
  }
  .head {
    gap: 0.375rem;
    min-height: var(--control-height);
    .icon {
      margin-right: -0.375rem;
    }
  }
  .lines {
    flex: none;
  }
  blockquote {
    padding-left: 0.5rem;
    border-left: 2px solid var(--line-strong);
    color: var(--ink-soft);
  }
  textarea {
    min-height: 3.5rem;
    max-height: 14rem;
  }
  .buttons {
    justify-content: end;
    margin-top: 0.125rem;
  }
</style>
