<!-- @component Links to the session that this one goes on from, and to those that go on from it. -->
<script lang="ts">
  import ArrowRightLeft from "@lucide/svelte/icons/arrow-right-left";
  import CornerLeftUp from "@lucide/svelte/icons/corner-left-up";
  import GitFork from "@lucide/svelte/icons/git-fork";
  import type { Session } from "../lib/api/types";
  import { deck } from "../lib/state/deck.svelte";
  import { HERE } from "../lib/state/host";
  import { view } from "../lib/state/view.svelte";
  import { titleOf } from "../lib/status";
  import { count } from "../lib/text/format";
  import Picker from "../ui/Picker.svelte";

  let { session, heirs }: { session: Session; heirs: Session[] } = $props();
  // The header has a link of its own to a session under review.
  const parent = $derived(
    session.parent && session.parent.session !== session.reviews && deck.sessions.get(session.parent.session),
  );
  const isFork = (one: Session) => one.parent?.by === "fork";
  const forks = $derived(heirs.filter(isFork).length);
  const kinds = $derived(Object.entries({ fork: forks, handoff: heirs.length - forks }));
  const tally = $derived(kinds.flatMap(([noun, number]) => (number ? count(number, noun) : [])).join(", "));
  let choosing = $state(false);

  function search(query: string) {
    return heirs
      .toSorted((one, other) => other.created.localeCompare(one.created))
      .map((one) => ({
        id: one.id,
        label: titleOf(one),
        detail: [one.agent_name, one.folder === session.folder ? "same folder" : "own worktree"]
          .concat(one.archived ? ["archived"] : [])
          .join(" · "),
        icon: isFork(one) ? GitFork : ArrowRightLeft,
      }))
      .filter(({ label, detail }) => `${label} ${detail}`.toLowerCase().includes(query.trim().toLowerCase()));
  }
</script>

{#if parent}
  <a class="row link" href="{HERE}/sessions/{parent.id}" title={titleOf(parent)}>
    <CornerLeftUp />
    <span class="truncate">
      {isFork(session) ? `Forked from ${titleOf(parent)}` : `Handed off by ${parent.agent_name}`}
    </span>
  </a>
{/if}
{#if heirs.length > 1}
  <button class="row link" aria-haspopup="dialog" onclick={() => (choosing = true)}>
    <GitFork /> <span class="truncate">{tally}</span>
  </button>
{:else if heirs[0]}
  <a class="row link" href="{HERE}/sessions/{heirs[0].id}" title={titleOf(heirs[0])}>
    {#if forks}<GitFork />{:else}<ArrowRightLeft />{/if}
    <span class="truncate">{forks ? tally : `Handed off to ${heirs[0].agent_name}`}</span>
  </a>
{/if}
{#if choosing}
  <Picker
    label="Sessions that go on from this one"
    {search}
    onpick={({ id }) => view.go(`/sessions/${id}`)}
    onclose={() => (choosing = false)}
  />
{/if}

<style>
  .link {
    gap: 0.25rem;
    min-width: 1.5rem;
    :global(.lucide) {
      width: 12px;
      height: 12px;
    }
  }
</style>
