<!-- @component The review comments that have not been sent, and the way to send them. -->
<script lang="ts">
  import { useDesk } from "../session/desk.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import CommentCard from "./CommentCard.svelte";
  import { useChanges } from "./feed.svelte";
  import SendButton from "./SendButton.svelte";

  const desk = useDesk();
  const feed = useChanges();
  const { comments } = feed;
  const listed = $derived(comments.shown.filter(({ text }) => text.trim() || comments.editing?.where === "list"));
  let box = $state<HTMLElement>();
</script>

{#if listed.length}
  <div class="stack pending" role="group" aria-label="Comments to send" tabindex="-1" bind:this={box}>
    <h3 class="label">Comments to send</h3>
    {#each listed as comment (comment.id)}
      <CommentCard
        {comments}
        {comment}
        where="list"
        onopen={() => desk.openDiff(comment.path)}
        onleave={() => box?.focus({ preventScroll: true })}
      />
    {/each}
    <textarea
      class="field growing"
      rows="1"
      aria-label="Overall note"
      placeholder="Overall note (optional)"
      bind:value={comments.note.value}></textarea>
    <ProblemBox problem={comments.sending.problem} />
    <SendButton {feed} />
  </div>
{:else if comments.sent}
  <p class="note" role="status">
    {comments.sent === "sent" ? "Your comments were sent." : "Your comments were added to the queue."}
  </p>
{/if}

<style>
  .pending {
    gap: 0.375rem;
    outline: none;
  }
  textarea {
    max-height: 10rem;
  }
</style>
