<!-- @component What a row of the list says. -->
<script lang="ts">
  import Bot from "@lucide/svelte/icons/bot";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import type { InboxRow } from "../lib/api/types";
  import { count, exactly, when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import Visible from "../ui/Visible.svelte";
  import { ago } from "./age.svelte";
  import Labels from "./Labels.svelte";
  import { CHECKS, looksOf, NEEDS, originOf } from "./looks";

  let { row }: { row: InboxRow } = $props();
  const { mark, needs, checks, sessions, comments } = $derived(row);
  const need = $derived(needs[0] && NEEDS[needs[0]]);
</script>

{#if mark.unread}<span class="dot" role="img" aria-label="Unread"></span>{/if}
<div class="row">
  <StatusMark status={looksOf(row)} iconOnly />
  <span class={["truncate title", { unread: mark.unread }]} title={row.title}>
    <Visible text={row.title} oneLine />
  </span>
  {#if checks}<StatusMark status={CHECKS[checks]} iconOnly />{/if}
  <time class="note end" datetime={row.updated} title={exactly(row.updated)}>{ago(row.updated)}</time>
</div>
<div class="row note facts">
  <span class="truncate">
    <Visible text={originOf(row) + (row.kind === "branch" ? ` · ${row.note}` : "")} oneLine />
  </span>
  <span class="row labels"><Labels {row} most={2} /></span>
  <span class="row end">
    {#if mark.snoozed}
      Until {mark.until ? when(mark.until) : "new activity"}
    {:else if need}
      <strong class="toned" data-tone={need.tone}>{need.label}</strong>
    {/if}
    {#if sessions.length}
      <span class="row figure toned" data-tone="busy" title={count(sessions.length, "session")}>
        <Bot role="img" aria-label="Sessions" />{sessions.length}
      </span>
    {/if}
    {#if comments}
      <span class="row figure" title={count(comments, "comment")}>
        <MessageSquare role="img" aria-label="Comments" />{comments}
      </span>
    {/if}
  </span>
</div>

<style>
  .dot {
    position: absolute;
    inset: 0.9375rem auto auto 0.4375rem;
    width: 6px;
    height: 6px;
    border-radius: 50%;
    background: var(--accent);
  }
  div > :global(.toned) {
    flex: none;
  }
  .unread {
    font-weight: 600;
  }
  .end {
    flex: none;
    margin-left: auto;
  }
  .facts {
    padding-left: 1.4375rem;
    font-variant-numeric: normal;
  }
  .labels {
    flex: 1 1 0;
    flex-wrap: wrap;
    gap: 0.25rem;
    height: 1.125rem;
    overflow: hidden;
    container-type: inline-size;
    @container (width < 3.5rem) {
      > :global(*) {
        display: none;
      }
    }
  }
  strong {
    font-weight: 500;
  }
  .figure {
    gap: 0.1875rem;
    :global(.lucide) {
      width: 13px;
      height: 13px;
    }
  }
</style>
