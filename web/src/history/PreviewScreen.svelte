<!-- @component A conversation as its agent replays it, and the offer to keep it. -->
<script lang="ts">
  import ArrowLeft from "@lucide/svelte/icons/arrow-left";
  import Folder from "@lucide/svelte/icons/folder";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { untrack } from "svelte";
  import { problem } from "../lib/api/problems";
  import type { Preview, PreviewHistory } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { Latest } from "../lib/state/latest.svelte";
  import { PAGE_ENTRIES } from "../lib/state/transcript";
  import { view } from "../lib/state/view.svelte";
  import { titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import Nearby from "../transcript/Nearby.svelte";
  import { Reading, setReading } from "../transcript/reading";
  import { ENTRY_PIXELS, spans } from "../transcript/spans";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import PreviewPage from "./PreviewPage.svelte";

  const EXPIRED = problem("This preview has expired.", "Nothing was saved. Preview it again.");

  let { wanted }: { wanted: PreviewHistory } = $props();
  const loading = new Latest<Preview>();
  const action = new Action();
  const preview = $derived(loading.loading ? null : loading.value);
  const connected = $derived(
    [...deck.sessions.values()].find(
      (each) => each.connected && each.agent === wanted.agent && each.agent_session === wanted.conversation,
    ),
  );
  const copy = $derived(preview?.copy ?? connected?.id);
  let expired = $state(false);
  const trouble = $derived(loading.loading ? null : (loading.problem ?? action.problem ?? (expired ? EXPIRED : null)));
  let scroller: HTMLElement;
  setReading(new Reading());

  function load() {
    [expired, action.problem] = [false, null];
    scroller.focus();
    void loading.load(deck.call("history/preview", wanted));
  }

  const keep = (id: string) =>
    action.run(async () => view.go(`/sessions/${(await deck.call("history/keep", { preview: id })).session.id}`));

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Escape" || event.defaultPrevented || document.querySelector("dialog[open]")) return;
    if (!view.drawer) view.go("/history");
  }

  $effect(() => untrack(load));
  $effect(() => {
    if (!preview) return;
    const timer = setTimeout(() => (expired = true), preview.seconds * 1000);
    return () => clearTimeout(timer);
  });
</script>

<svelte:document {onkeydown} />

<header class="row bar">
  <a class="button quiet icon" href="{HERE}/history" aria-label="Back to the list" title="Back to the list">
    <ArrowLeft />
  </a>
  <h1 class="grow truncate" title={preview?.session.title}>{preview ? titleOf(preview.session) : "Preview"}</h1>
  {#if copy}<a class="button" href="{HERE}/sessions/{copy}">
      <span>Open <span class="wide-only">the session</span></span>
    </a>{/if}
  {#if preview && (!preview.copy || preview.news)}
    <button
      class="button primary"
      disabled={action.busy || expired || !deck.online}
      onclick={() => keep(preview.session.id)}
    >
      {preview.copy ? "Update local copy" : "Add to Splashdeck"}
    </button>
  {/if}
</header>
<div class={["facts", { filled: preview }]}>
  <div class="column stack">
    <p class="row note" role="status">
      {#if loading.loading}
        <LoaderCircle class="spin" /> The agent is replaying the conversation. No prompt is sent.
      {:else if preview}
        {const { agent_name, history } = $derived(preview.session)}
        {[agent_name, history.updated && `active ${when(history.updated)}`].filter(Boolean).join(" · ")} ·
        {#if !preview.copy}A preview: nothing is saved yet.
        {:else if preview.news}The local copy lacks {preview.news.toLocaleString("en")} of these entries.
        {:else}The local copy has all of this.{/if}
      {/if}
    </p>
    {#if preview}
      <ul class="plain-list" aria-label="Folders">
        {#each [preview.session.folder, ...preview.session.extra_folders] as folder, place (place)}
          <li class="row">
            <Folder class="faint" /><span class="mono verbatim"><Visible text={folder} oneLine /></span>
          </li>
        {/each}
      </ul>
    {/if}
    <ProblemBox problem={trouble}>
      <button class="button" disabled={!deck.online} onclick={load}>{preview ? "Preview again" : "Try again"}</button>
    </ProblemBox>
  </div>
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-label="Transcript" tabindex="0" bind:this={scroller}>
  {#if preview}
    <div class="column">
      {#each spans(1, preview.entries, PAGE_ENTRIES) as { first, size } (first)}
        <Nearby name="page {first}" guess={size * ENTRY_PIXELS}>
          <PreviewPage session={preview.session} {first} {size} />
        </Nearby>
      {/each}
    </div>
  {/if}
</section>

<style>
  header {
    padding-left: 0.5rem;
    border-bottom: var(--border);
  }
  h1 {
    font-size: var(--text-body);
  }
  .facts {
    flex: none;
    padding-block: 0.625rem;
    .stack {
      gap: 0.25rem;
    }
  }
  .filled {
    border-bottom: var(--border);
    background: var(--sunken);
  }
  section {
    position: relative;
    flex: 1;
    min-height: 6rem;
    overflow-y: auto;
    padding-bottom: 2rem;
    outline-offset: -2px;
  }
</style>
