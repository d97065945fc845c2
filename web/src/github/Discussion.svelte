<!-- @component An item's description, comments and reviews. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { ItemDetail, Remark } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import { webAddress } from "../lib/text/addresses";
  import { count, exactly } from "../lib/text/format";
  import Markdown from "../transcript/Markdown.svelte";
  import Act from "../ui/Act.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { ago } from "./age.svelte";
  import { personOf, REVIEWS } from "./looks";

  let { detail }: { detail: ItemDetail } = $props();
  const action = new Action();
  let remarks = $state.raw(untrack(() => detail.discussion));
  let before = $state(untrack(() => detail.before));
  const { row, body, created } = $derived(detail);

  async function earlier() {
    const page = await deck.call("github/item", { repository: row.repository, number: row.number ?? 0, before });
    [remarks, before] = [[...page.discussion, ...remarks], page.before];
    action.problem = page.problem;
  }
</script>

{#snippet said({ author, body, at, url, review, inline }: Remark, label: string)}
  <article class="frame" aria-label="{label} by {personOf(author)}">
    <div class="row head">
      <strong class={["truncate", { faint: !author }]}>{personOf(author)}</strong>
      {#if review}<span class="badge" data-tone={REVIEWS[review].tone}>{REVIEWS[review].label}</span>{/if}
      <a class="note" href={webAddress(url)} target="_blank" rel="noreferrer" title={exactly(at)}>{ago(at)}</a>
    </div>
    {#if body.trim()}
      <div class="body"><Markdown text={body} /></div>
    {:else if !review}
      <p class="body faint">No description.</p>
    {/if}
    {#if inline}
      <p class="body">
        <a href={webAddress(url)} target="_blank" rel="noreferrer">{count(inline, "comment")} on lines, on GitHub</a>
      </p>
    {/if}
  </article>
{/snippet}

{@render said({ author: row.author, body, at: created, url: row.url, review: null, inline: 0 }, "Description")}
{#if before}<Act off={action.busy} onclick={() => action.run(earlier)}>Show earlier comments</Act>{/if}
<ProblemBox problem={action.problem} />
{#each remarks as remark (remark)}{@render said(remark, remark.review ? "Review" : "Comment")}{/each}

<style>
  .head {
    padding: 0.375rem 0.75rem;
    background: var(--well);
    a {
      flex: none;
      margin-left: auto;
      text-decoration: none;
    }
  }
  .body {
    padding: 0.625rem 0.75rem;
    border-top: var(--border);
  }
</style>
