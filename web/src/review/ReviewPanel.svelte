<!-- @component The last turn's result on one page, with the ways to question it, accept it and send it on. -->
<script lang="ts">
  import ChangedFiles from "../changes/ChangedFiles.svelte";
  import PendingComments from "../changes/PendingComments.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { count } from "../lib/text/format";
  import { useDesk, type Scope } from "../session/desk.svelte";
  import ToolEntry from "../transcript/ToolEntry.svelte";
  import Counts from "../ui/Counts.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import AskForReview from "./AskForReview.svelte";
  import Publish from "./Publish.svelte";
  import Response from "./Response.svelte";
  import ReviewedMark from "./ReviewedMark.svelte";

  const desk = useDesk();
  const { session } = $derived(desk);
  const { id, state: standing } = $derived(session);
  const inGit = $derived(Boolean(session.base || deck.projects.get(session.project)?.repository));
  const occasion = () => `${id} ${standing} ${desk.revision}`;
  const changesIn = (scope: Scope) =>
    new Live(
      () => inGit && occasion(),
      () => deck.call("work/changes", { id, scope, patches: false }),
    );
  const review = new Live(occasion, () => deck.call("review/get", { id }));
  const branch = changesIn("branch");
  const uncommitted = changesIn("uncommitted");

  const refresh = () => [review, branch, uncommitted].forEach((part) => part.refresh());
</script>

<section aria-label="Review">
  <div class="stack parts">
    <ProblemBox problem={review.problem} />
    {#if review.value}
      <Response text={review.value.response} />
      {#if review.value.failed.length}
        <div class="stack">
          <h2 class="label">{count(review.value.failed.length, "failed tool call")}</h2>
          <div>
            {#each review.value.failed as entry (entry.id)}<ToolEntry {session} {entry} />{/each}
          </div>
        </div>
      {/if}
    {/if}
    <ProblemBox problem={branch.problem} tone="plain" />
    {#if branch.value}
      {const { files } = $derived(branch.value)}
      <div class="stack">
        <div class="row">
          <h2 class="label">{files.length ? count(files.length, "changed file") : "No changed files"}</h2>
          <Counts {files} />
        </div>
        <!-- A file opens in the scope that it is listed for. -->
        <div onclickcapture={() => (desk.scope = "branch")}><ChangedFiles {files} /></div>
      </div>
    {/if}
    <PendingComments />
    {#if !session.reviews}<AskForReview />{/if}
    {#if review.value && uncommitted.value}
      <Publish branch={review.value.branch} uncommitted={uncommitted.value} ondone={refresh} />
    {/if}
  </div>
  <ReviewedMark tree={branch.value?.tree ?? null} />
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .parts {
    flex: 1;
    grid-auto-rows: max-content;
    gap: 1.25rem;
    overflow-y: auto;
    padding: 0.875rem 1rem 1rem;
  }
</style>
