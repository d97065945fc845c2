<!-- @component All that opening or updating a pull request would commit, push and write, before it does. -->
<script lang="ts">
  import type { PullProposal } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Latest } from "../lib/state/latest.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { count } from "../lib/text/format";
  import Markdown from "../transcript/Markdown.svelte";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import Fold from "../ui/Fold.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";

  const OPEN_UP_TO = 4;

  let { id, ondone, onclose }: { id: string; ondone?: () => void; onclose: () => void } = $props();
  const action = new Action();
  const latest = new Latest<PullProposal>();
  /** It stays while a base that cannot be used is corrected. */
  let wanted = $state.raw<PullProposal | null>(null);
  let [repository, into] = $state(["", ""]);
  /** What the user has typed in place of the proposed words. It is kept until it has been sent. */
  const typed = $derived(
    new Stored<{ title?: string; description?: string }>(`private.pull.${wanted?.session}.${wanted?.existing?.id}`, {}),
  );
  const title = $derived(typed.value.title ?? wanted?.title ?? "");
  const description = $derived(typed.value.description ?? wanted?.description ?? "");
  let [draft, close] = $state([false, true]);
  const isSeen = $derived(wanted?.into === into && wanted.repository === repository && latest.value === wanted);
  const ready = $derived(isSeen && !latest.loading && !wanted?.obstacle && title.trim() !== "");

  async function look() {
    const asked = into;
    await latest.load(deck.call("pulls/propose", { id, repository: repository || null, into: into.trim() || null }));
    if (latest.loading || !latest.value) return;
    wanted = latest.value;
    repository = wanted.repository;
    // A branch that was typed meanwhile stays, and is looked at when its field is left.
    if (into === asked) into = wanted.into;
  }

  async function publish() {
    if (!wanted) return;
    try {
      const [{ digest }, kept] = [wanted, typed];
      await deck.call("pulls/publish", { id, digest, repository, into, title, description, draft, close });
      kept.clear();
      onclose();
    } catch (error) {
      // A part of it may have been done, and the next press is about what is left.
      void look();
      throw error;
    } finally {
      ondone?.();
    }
  }

  void look();
</script>

{#snippet some(label: string, names: readonly string[], total: number)}
  <Fold open={total <= OPEN_UP_TO}>
    {#snippet summary()}{label}{/snippet}
    <ul class="plain-list mono">
      {#each names as name, index (index)}<li class="truncate"><Visible text={name} oneLine /></li>{/each}
      {#if total > names.length}<li class="note">and {total - names.length} more</li>{/if}
    </ul>
  </Fold>
{/snippet}

<Dialog
  wide
  title={wanted?.existing ? `Update pull request #${wanted.existing.number}` : "Open a pull request"}
  verb={action.busy ? "Pushing…" : wanted?.existing ? "Push" : draft ? "Push and open a draft" : "Push and open"}
  {action}
  {ready}
  onsubmit={publish}
  {onclose}
>
  <ProblemBox problem={latest.problem ?? wanted?.obstacle ?? null}>
    <Act off={latest.loading} onclick={look}>Look again</Act>
  </ProblemBox>
  {#if wanted}
    {#if !wanted.existing || wanted.file_count}
      <label class="stack">
        <span class="label">{wanted.existing ? "Commit message" : "Title"}</span>
        <input
          class="field"
          maxlength="256"
          bind:value={() => title, (title) => (typed.value = { ...typed.value, title })}
        />
      </label>
    {/if}
    {#if !wanted.existing}
      <div class="row places">
        <label class="stack grow">
          <span class="label">Repository</span>
          <select class="field" bind:value={repository} onchange={() => ((into = ""), look())}>
            {#each wanted.repositories as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
        <label class="stack grow">
          <span class="label">Base branch</span>
          <input class="field mono" spellcheck="false" bind:value={into} onchange={look} />
        </label>
      </div>
    {/if}
    <div role="group" aria-label="What is pushed">
      <p class="verbatim">
        To <code><Visible text={wanted.branch} oneLine /></code> of {wanted.source}, by <code>{wanted.remote}</code>:
      </p>
      {#if wanted.file_count}
        {@render some(`A new commit of ${count(wanted.file_count, "file")}`, wanted.files, wanted.file_count)}
      {/if}
      {#if wanted.commit_count}
        {@render some(`${count(wanted.commit_count, "commit")} made earlier`, wanted.commits, wanted.commit_count)}
      {:else if !wanted.file_count}
        <p class="note">There is no new commit.</p>
      {/if}
      {#each wanted.notes as note (note)}<p class="toned" data-tone="warn">{note}</p>{/each}
    </div>
    {#if !wanted.existing}
      <label class="stack">
        <span class="label">Description</span>
        <textarea
          class="field"
          rows="3"
          bind:value={() => description, (description) => (typed.value = { ...typed.value, description })}></textarea>
      </label>
      <div class="row ticks">
        <label class="row"><input type="checkbox" bind:checked={draft} /> Draft</label>
        {#if wanted.closes}<label class="row">
            <input type="checkbox" bind:checked={close} />
            {wanted.closes}
          </label>{/if}
      </div>
    {/if}
    <div class="stack" role="group" aria-label="Evidence">
      <span class="label">{wanted.existing ? "If its body has evidence, that becomes" : "The body ends with"}</span>
      <div class="frame evidence"><Markdown text={wanted.evidence} /></div>
    </div>
  {:else if latest.loading}
    <p class="note" role="status">Asking GitHub…</p>
  {/if}
</Dialog>

<style>
  textarea {
    resize: vertical;
  }
  .places label {
    flex-basis: 0;
  }
  .ticks {
    gap: 1.25rem;
  }
  .evidence {
    padding: 0.625rem 0.75rem;
    overflow-wrap: anywhere;
  }
  p.verbatim {
    white-space: normal;
  }
</style>
