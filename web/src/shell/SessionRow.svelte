<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import type { Session } from "../lib/api/types";
  import { isDesign, markOf, titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import type { Outline } from "./outline.svelte";
  import SideRow from "./SideRow.svelte";

  let { outline, session, tabindex }: { outline: Outline; session: Session; tabindex: number } = $props();
  const { shelf } = $derived(outline);
  const status = $derived(markOf(shelf.standings.session(session).status));
  const { attempt } = $derived(shelf.standings.task(shelf.taskOf(session)));
  const current = $derived(session.id === outline.current?.id);
  const unreviewed = $derived(session.attention?.kind === "finished");
</script>

<SideRow id={session.id} href="{shelf.base}/sessions/{session.id}" title={titleOf(session)} {current} {tabindex}>
  {#snippet mark()}
    {#if status}
      <StatusMark {status} iconOnly />
    {:else if unreviewed}
      <span class="dot unreviewed" role="img" aria-label="Not reviewed" title="Finished, and not reviewed"></span>
    {:else}
      <span class="dot"></span>
    {/if}
  {/snippet}
  {#snippet badge()}{#if session.pinned}<Pin class="faint" role="img" aria-label="Pinned" />{/if}{/snippet}
  {shelf.host && `${shelf.host} · `}{isDesign(session) ? "Design · " : ""}{session.item
    ? `#${session.item.number} · `
    : ""}{session.agent_name}{attempt ? ` ${attempt}` : ""} ·
  {#if session.attention?.action === "answer"}<strong class="toned" data-tone="warn">Needs you</strong>
  {:else}{when(session.updated)}{/if}
</SideRow>

<style>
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
</style>
