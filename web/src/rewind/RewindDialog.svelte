<!-- @component Shows what a rewind or an undo would do, and shows it again if that changes before it is confirmed. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { RewindPreview } from "../lib/api/types";
  import { run } from "../lib/keys/offers.svelte";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { draftOf } from "../lib/state/drafts.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { useDesk } from "../session/desk.svelte";
  import type { Target } from "../transcript/reading";
  import Dialog from "../ui/Dialog.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import Files from "./Files.svelte";

  type Choice = "both" | "files" | "conversation";

  let { target, onclose }: { target: Target; onclose: () => void } = $props();
  const desk = useDesk();
  const { id } = desk.session;
  const action = new Action();
  const preview = new Latest<RewindPreview>();
  const look = () => preview.load(deck.call("rewind/preview", { id, ...target }));
  const plan = $derived(preview.value);
  const hasFiles = $derived(Boolean(plan && !plan.files.problem && (plan.files.count || target.undo)));
  const hasTalk = $derived(Boolean(plan && !plan.conversation.problem));
  const options = $derived([
    { value: "both", label: "Both", disabled: !(hasFiles && hasTalk) },
    { value: "files", label: "Files only", disabled: !hasFiles },
    { value: "conversation", label: "Conversation only", disabled: !hasTalk },
  ] as const);
  let chosen = $state<Choice>();
  const possible = $derived(options.filter(({ disabled }) => !disabled).map(({ value }) => value));
  const choice = $derived(chosen && possible.includes(chosen) ? chosen : possible[0]);
  /** An undo has only the parts that its rewind had. */
  const showsFiles = $derived(target.undo ? plan?.point.files : true);
  const showsTalk = $derived(target.undo ? plan?.point.conversation : true);

  // What can be done depends on whether the agent is at work.
  const standing = $derived(desk.session.state);
  $effect(() => {
    if (deck.online && standing) untrack(() => action.busy || look());
  });

  async function rewind() {
    if (!plan) return;
    const files = choice !== "conversation" ? plan.files.id : null;
    const conversation = choice !== "files" ? plan.conversation.id : null;
    const command = { id, entry: plan.point.entry, undo: target.undo, files, conversation };
    const { prompt } = await deck.call("rewind/apply", command).catch(async (error: unknown) => {
      await look();
      throw error;
    });
    onclose();
    desk.files.revision++;
    desk.followOutput();
    const draft = draftOf(id);
    const { text, attachments } = draft.content;
    const others = prompt?.attachments.filter((one) => !attachments.some((other) => other.id === one.id)) ?? [];
    draft.update({ attachments: [...attachments, ...others] });
    if (!prompt || text.includes(prompt.text)) return void desk.showConversation().then(() => run("composer.focus"));
    if (text) draft.update({ text: `${text.trimEnd()}\n\n` });
    desk.compose(prompt.text);
  }
</script>

<Dialog
  title={target.undo ? "Undo the rewind" : "Rewind"}
  verb={action.busy ? "Working…" : target.undo ? "Undo" : "Rewind"}
  {action}
  ready={!!choice && !preview.loading}
  wide
  onsubmit={rewind}
  {onclose}
>
  <ProblemBox problem={preview.problem} />
  {#if plan}
    <div class="stack">
      <p class="verbatim">
        {#if target.undo}{plan.point.text}{:else}To just before <strong>{plan.point.text}</strong>{/if}
      </p>
      {#each plan.notes as note (note)}<p class="note">{note}</p>{/each}
      {#if choice && showsFiles && showsTalk}
        <Segmented label="What to restore" {options} value={choice} onchange={(value) => (chosen = value)} />
      {/if}
    </div>
    {#if showsTalk}
      <section class="stack" aria-label="The conversation">
        <h3 class="label">The conversation</h3>
        {#if plan.conversation.problem}
          <ProblemBox problem={plan.conversation.problem} tone="plain" live={false} />
        {:else if choice === "files"}
          <p>It stays as it is. The agent is told which files were put back.</p>
        {:else}
          <p>{plan.conversation.notes.join(" ")}</p>
        {/if}
      </section>
    {/if}
    {#if showsFiles}
      <section class="stack" aria-label="The files">
        <h3 class="label">The files</h3>
        {#if plan.files.problem}
          <ProblemBox problem={plan.files.problem} tone="plain" live={false} />
        {:else if choice === "conversation" && hasFiles}
          <p>They stay as they are.</p>
        {:else}
          <Files part={plan.files} />
        {/if}
      </section>
    {/if}
  {:else if !preview.problem}
    <p class="note" role="status">Looking at what would change…</p>
  {/if}
  <p class="note">This can be undone. Commits, the index and the stash are never touched.</p>
</Dialog>
