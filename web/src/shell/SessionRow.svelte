<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import type { Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { sessionStatus, titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import { outline } from "./outline.svelte";

  let { session, tabindex }: { session: Session; tabindex: number } = $props();
  const status = $derived(sessionStatus(session, deck.taskOf(session)));
  const current = $derived(session.id === outline.current?.id);
  const unreviewed = $derived(session.attention?.kind === "finished");
</script>

<a
  href="/sessions/{session.id}"
  aria-current={current ? "page" : undefined}
  data-row={session.id}
  {tabindex}
  {@attach (row) => void (current && row.scrollIntoView({ block: "nearest" }))}
>
  <span class="row mark">
    {#if status}
      <StatusMark {status} iconOnly />
    {:else if unreviewed}
      <span class="dot unreviewed" role="img" aria-label="Not reviewed" title="Finished, and not reviewed"></span>
    {:else}
      <span class="dot"></span>
    {/if}
  </span>
  <span class="row">
    <span class="grow truncate" title={session.title}>{titleOf(session)}</span>
    {#if session.pinned}<Pin class="faint" role="img" aria-label="Pinned" />{/if}
  </span>
  <span class="note truncate">
    {session.agent_name} ·
    {#if session.attention?.action === "answer"}<strong class="toned" data-tone="warn">Needs you</strong>
    {:else}{when(session.updated)}{/if}
  </span>
</a>

<style>
  a {
    display: grid;
    grid-template-columns: var(--control-height) minmax(0, 1fr);
    margin-bottom: 1px;
    padding: 0.3125rem 0.5rem 0.3125rem 0;
    border-radius: var(--radius);
    color: var(--ink);
    line-height: 1.4;
    text-decoration: none;
    &:hover {
      background: var(--hover);
    }
    &[aria-current] {
      background: var(--selected);
    }
  }
  .mark {
    justify-content: center;
  }
  .row > :global(.faint) {
    width: 12px;
    height: 12px;
  }
  .dot {
    width: 5px;
    height: 5px;
    border-radius: 50%;
    background: var(--line-strong);
  }
  .unreviewed {
    width: 7px;
    height: 7px;
    background: var(--accent);
  }
  .note {
    grid-column: 2;
  }
</style>
