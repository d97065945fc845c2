<!-- @component One session in the library, with its hits. -->
<script lang="ts">
  import Pin from "@lucide/svelte/icons/pin";
  import type { Found } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { itemLabel, markOf, titleOf } from "../lib/status";
  import { when } from "../lib/text/format";
  import StatusMark from "../ui/StatusMark.svelte";
  import { linkTo } from "./asking";
  import Marked from "./Marked.svelte";

  const KINDS: Record<string, string> = {
    session: "Session",
    user: "You",
    agent: "Agent",
    thought: "Thinking",
    tool: "Tool",
    plan: "Plan",
    question: "Question",
    turn_end: "Error",
  };

  let { found, onmore }: { found: Found; onmore: (event: MouseEvent) => void } = $props();
  const held = $derived(deck.sessions.get(found.session.id));
  const session = $derived(held ?? found.session);
  const status = $derived(markOf(held ? deck.standings.session(held).status : found.status));
</script>

<li>
  <a class="row head" href="{HERE}/sessions/{session.id}" data-stop>
    <span class="grow">
      <span class="row">
        <span class="truncate name" title={session.title}>{titleOf(session)}</span>
        {#if session.pinned}<Pin class="faint" role="img" aria-label="Pinned" />{/if}
      </span>
      <span class="truncate note">
        {deck.projects.get(session.project)?.name} · {session.item
          ? `${itemLabel(session.item)} · `
          : ""}{session.agent_name} · {when(session.updated)}
      </span>
    </span>
    {#if status}<StatusMark {status} />{/if}
  </a>
  {#each found.hits as hit (hit.entry)}
    <a class="hit" href={HERE + linkTo(session.id, deck.history ? hit : { ...hit, parts: [] })} data-stop data-hit>
      <span class="note">{KINDS[hit.kind] ?? "Notice"}</span>
      <span class={["snippet", { mono: hit.kind === "tool" }]}><Marked parts={hit.parts} /></span>
    </a>
  {/each}
  {#if found.more}
    <button class="hit" data-stop disabled={!deck.online} onclick={onmore}>
      <span class="link">More in this session</span>
    </button>
  {/if}
</li>

<style>
  a,
  button {
    outline-offset: -2px;
    color: inherit;
    text-decoration: none;
    scroll-margin-block: 3rem;
    &:hover,
    &:focus-visible {
      background: var(--hover);
    }
  }
  .head {
    padding: 0.5rem 0.75rem;
    :global(.lucide) {
      width: 12px;
      height: 12px;
    }
  }
  .truncate {
    display: block;
  }
  .name {
    font-weight: 550;
  }
  .hit {
    display: grid;
    grid-template-columns: 3.75rem minmax(0, 1fr);
    align-items: baseline;
    width: 100%;
    padding: 0.3125rem 0.75rem;
    &:last-child {
      padding-bottom: 0.625rem;
    }
  }
  .snippet {
    color: var(--ink-soft);
    overflow-wrap: anywhere;
  }
  .link {
    grid-column: 2;
  }
</style>
