<!-- @component Writes an issue. The draft is kept until the issue exists. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { CreatedIssue } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { Stored } from "../lib/state/stored.svelte";
  import { webAddress } from "../lib/text/addresses";
  import Markdown from "../transcript/Markdown.svelte";
  import Act from "../ui/Act.svelte";
  import Dialog from "../ui/Dialog.svelte";
  import { keepFocus } from "../ui/focus";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Segmented from "../ui/Segmented.svelte";
  import { account } from "./account.svelte";
  import { feeds } from "./feeds.svelte";
  import { fold } from "./scope";

  const MODES = [
    { value: "write", label: "Write" },
    { value: "preview", label: "Preview" },
  ] as const;

  let { suggested, onclose }: { suggested?: string; onclose: () => void } = $props();
  const uid = $props.id();
  const action = new Action();
  const repository = new Stored("private.issue.repository", "");
  const title = new Stored("private.issue.title", "");
  const body = new Stored("private.issue.body", "");
  let mode = $state<"write" | "preview">("write");
  let made = $state.raw<CreatedIssue | null>(null);
  let sent: Parameters<typeof create>[0];
  const drafted = $derived(Boolean(title.value || body.value));
  const open = $derived(account.repositories.filter(({ has_issues, archived }) => has_issues && !archived));
  const target = $derived(account.repositories.find(({ name }) => fold(name) === fold(repository.value.trim())));
  const ready = $derived(Boolean(account.login && repository.value.trim() && title.value.trim()));

  $effect.pre(() =>
    untrack(() => {
      // A draft stays with the repository that it was written for.
      if (!drafted) repository.value = suggested ?? "";
      if (!account.login && !account.opening) void account.open();
    }),
  );

  /** Enter in a field would publish an issue that is half written. */
  function stay(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) event.preventDefault();
  }

  function discard() {
    for (const part of [title, body]) part.clear();
  }

  async function create(issue: { login: string; repository: string; title: string; body: string }, again = false) {
    sent = issue;
    made = await deck.call("github/create_issue", { ...issue, again });
    discard();
    // The issue exists either way, and the next refresh lists it.
    feeds.include(made.repository, made.number).catch(() => {});
  }

  async function onsubmit() {
    if (made) return onclose();
    const { login } = account;
    if (login) await create({ login, repository: repository.value.trim(), title: title.value, body: body.value });
  }
</script>

<Dialog
  title="New issue"
  verb={made ? "Done" : "Create issue"}
  {action}
  ready={ready || made !== null}
  alone={made !== null}
  wide
  {onsubmit}
  {onclose}
>
  <div class="stack form" {@attach keepFocus}>
    {#if made}
      <p role="status">
        {made.existed ? "These words had already made" : "Created"}
        <a href={webAddress(made.url)} target="_blank" rel="noreferrer" data-main>{made.repository}#{made.number}</a>.
      </p>
      {#if made.existed}<Act onclick={() => action.run(() => create(sent, true))}>Create a second one</Act>{/if}
    {:else}
      {#if !account.login}
        <ProblemBox problem={account.problem} tone="warn">
          <Act off={account.opening} onclick={() => account.open({ fresh: true })}>Try again</Act>
        </ProblemBox>
      {/if}
      <label class="stack">
        <span class="label">Repository</span>
        <input
          class="field"
          list={uid}
          placeholder="owner/name"
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          bind:value={repository.value}
          onkeydown={stay}
        />
      </label>
      <datalist id={uid}>
        {#each open as { name } (name)}<option value={name}></option>{/each}
      </datalist>
      <label class="stack">
        <span class="label">Title</span>
        <!-- svelte-ignore a11y_autofocus -->
        <input
          class="field"
          autocomplete="off"
          autofocus={untrack(() => repository.value !== "")}
          bind:value={title.value}
          onkeydown={stay}
        />
      </label>
      <div class="stack">
        <div class="row">
          <label class="label grow" for="{uid}-body">Description, in Markdown</label>
          <Segmented label="Mode" options={MODES} bind:value={mode} />
        </div>
        <textarea id="{uid}-body" class="field" hidden={mode !== "write"} bind:value={body.value}></textarea>
        {#if mode === "preview"}
          <section class="field" aria-label="Preview">
            {#if body.value.trim()}<Markdown text={body.value} />{:else}<p class="faint">Nothing to preview.</p>{/if}
          </section>
        {/if}
      </div>
      <div class="row note">
        <p class="grow">
          {#if account.login}It is posted as @{account.login}{target?.pushed && !target.private
              ? ", in public"
              : ""}.{/if}
          {body.unsaved ? "The browser has no room to keep this draft." : "Closing this keeps the draft."}
        </p>
        {#if drafted}<button type="button" class="link" onclick={discard}>Discard the draft</button>{/if}
      </div>
    {/if}
  </div>
</Dialog>

<style>
  .form {
    gap: 1rem;
  }
  textarea,
  section {
    min-height: 13rem;
    resize: vertical;
  }
</style>
