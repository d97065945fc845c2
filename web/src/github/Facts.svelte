<!-- @component What is known of a row, and what belongs to it here. -->
<script lang="ts">
  import type { InboxRow } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { markOf, titleOf } from "../lib/status";
  import StatusMark from "../ui/StatusMark.svelte";
  import Visible from "../ui/Visible.svelte";
  import Labels from "./Labels.svelte";
  import Links from "./Links.svelte";
  import { CHECKS, looksOf, NEEDS, REVIEWS } from "./looks";

  let { row, base }: { row: InboxRow; base: string | null | undefined } = $props();
  const ids = $derived(row.sessions.join(" "));
  const sessions = $derived(row.sessions.flatMap((id) => deck.sessions.get(id) ?? []));
  const fork = $derived(row.kind === "pull" && row.head_repository !== row.repository);

  $effect(() => void (ids && deck.online && deck.hold(ids.split(" "))));
</script>

<div class="row wrap">
  <StatusMark status={looksOf(row)} />
  {#if row.checks}<StatusMark status={CHECKS[row.checks]} />{/if}
  {#if row.review}<span class="badge" data-tone={REVIEWS[row.review].tone}>{REVIEWS[row.review].label}</span>{/if}
  {#each row.needs.filter((need) => need === "assigned" || need === "review_requested") as need (need)}
    <span class="badge" data-tone={NEEDS[need].tone}>{NEEDS[need].label}</span>
  {/each}
  <Labels {row} />
</div>
<dl class="pairs">
  {#if row.branch}
    <dt>Branch</dt>
    <dd>
      <code><Visible text={row.branch} oneLine /></code>
      {#if fork}of {row.head_repository ?? "a deleted fork"}{/if}
      {#if base}into <code><Visible text={base} oneLine /></code>{/if}
    </dd>
  {/if}
  {#if row.kind === "branch" && row.note}
    <dt>Last commit</dt>
    <dd><Visible text={row.note} oneLine /></dd>
  {/if}
  {#if row.assignees.length}
    <dt>Assignees</dt>
    <dd>{row.assignees.join(", ")}</dd>
  {/if}
  <dt>Project</dt>
  <dd><Links repository={row.repository} /></dd>
  {#if sessions.length}
    <dt>Sessions</dt>
    <dd>
      {#each sessions as session (session.id)}
        {const task = $derived(session.archived && deck.taskOf(session))}
        {const status = $derived(markOf((task ? deck.standings.task(task) : deck.standings.session(session)).status))}
        <div class="row session">
          <a class="truncate" href="{HERE}/sessions/{session.id}">{titleOf(session)}</a>
          <span class="note">{session.agent_name}{task ? " · archived" : ""}</span>
          {#if status}<StatusMark {status} />{/if}
        </div>
      {/each}
    </dd>
  {/if}
</dl>

<style>
  .wrap {
    gap: 0.375rem;
  }
  .session {
    min-height: 1.5rem;
    .note {
      flex: none;
    }
  }
</style>
