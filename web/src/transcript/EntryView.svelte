<script lang="ts">
  import Braces from "@lucide/svelte/icons/braces";
  import Brain from "@lucide/svelte/icons/brain";
  import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
  import Info from "@lucide/svelte/icons/info";
  import type { Entry, Permission, Session } from "../lib/api/types";
  import { indentJson } from "../lib/text/format";
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import EntryFold from "./EntryFold.svelte";
  import Markdown from "./Markdown.svelte";
  import PlanEntry from "./PlanEntry.svelte";
  import PromptEntry from "./PromptEntry.svelte";
  import QuestionEntry from "./QuestionEntry.svelte";
  import { useReading } from "./reading";
  import ReplyEntry from "./ReplyEntry.svelte";
  import ToolEntry from "./ToolEntry.svelte";
  import TurnEndEntry from "./TurnEndEntry.svelte";
  import Unclipped from "./Unclipped.svelte";

  const TONES = { info: "plain", warning: "warn", error: "bad" };

  interface Props {
    session: Session;
    entry: Entry;
    /** For a tool call, the request to make it. */
    request: Permission | undefined;
    last: boolean;
    /** Whether its turn ends after it. */
    closing: boolean;
    /** Whether the address points at it. */
    sought?: boolean;
    /** Whether a rewind has taken it out of the conversation. */
    aside?: boolean;
  }

  let { session, entry, request, last, closing, sought, aside }: Props = $props();
  const { rewind } = useReading();
  const kind = $derived(entry.type === "message" ? entry.role : entry.type);
  const live = $derived(last && session.state === "working");
</script>

<div
  data-entry={kind}
  data-closing={closing || undefined}
  data-sought={sought || undefined}
  data-aside={aside || undefined}
>
  {#if entry.type === "message" && entry.role === "user"}
    <PromptEntry prompt={entry} />
  {:else if entry.type === "message" && entry.role === "agent"}
    <ReplyEntry reply={entry} {live} />
  {:else if entry.type === "message"}
    <EntryFold id={entry.id}>
      {#snippet summary()}
        <span class="row faint icon"><Brain /></span> Thinking
        <span class="truncate faint">{entry.text.slice(0, 200).replaceAll("**", "")}</span>
      {/snippet}
      <div class="thought"><Markdown text={entry.text} name="thought {entry.id}" {live} /></div>
    </EntryFold>
  {:else if entry.type === "tool" || entry.type === "permission"}
    <ToolEntry {session} {entry} request={entry.type === "permission" ? entry : request} />
  {:else if entry.type === "plan"}
    <PlanEntry plan={entry} />
  {:else if entry.type === "question"}
    <QuestionEntry question={entry} />
  {:else if entry.type === "notice"}
    <p class="notice toned" data-tone={TONES[entry.level]}>
      {#if entry.level === "info"}<Info />{:else}<CircleAlert />{/if}
      <span class="verbatim"><Ticked text={entry.text.trim()} /></span>
      {#if rewind && !session.archived && session.rewinds.some(({ mark }) => mark === entry.id)}
        <button class="link undo" onclick={() => rewind({ entry: entry.id, undo: true })}>Undo</button>
      {/if}
    </p>
  {:else if entry.type === "unknown"}
    <EntryFold id={entry.id}>
      {#snippet summary()}
        <span class="row faint icon"><Braces /></span>
        <span class="truncate faint">Unrecognized update: {entry.kind}</span>
      {/snippet}
      <Unclipped session={session.id} {entry} fetch={entry.clipped}>
        {#snippet children(whole)}<Output text={indentJson(whole.payload)} />{/snippet}
      </Unclipped>
    </EntryFold>
  {:else if entry.type === "turn_end"}
    <TurnEndEntry {session} end={entry} {last} />
  {/if}
</div>

<style>
  [data-entry="agent"] {
    padding-block: 0.125rem;
  }
  [data-entry="plan"],
  [data-entry="question"],
  [data-entry="turn_end"] {
    padding-block: 0.375rem;
  }
  [data-entry="user"] {
    padding-block: 0.875rem 0.5rem;
  }
  [data-aside] {
    padding-left: 0.75rem;
    border-left: 2px solid var(--line-strong);
  }
  .undo {
    flex: none;
    align-self: baseline;
  }
  [data-sought] {
    margin-inline: -0.625rem;
    padding-inline: 0.625rem;
    border-radius: var(--radius);
    outline: 0;
    box-shadow: inset 0 0 0 1px var(--warn);
    :global(::highlight(sought)) {
      background-color: var(--warn);
      color: var(--page);
    }
  }
  .icon {
    flex: none;
  }
  .thought {
    --text-body: var(--text-ui);
    color: var(--ink-soft);
  }
  .notice {
    display: flex;
    gap: 0.5rem;
    padding-block: 0.25rem;
    :global(.lucide) {
      margin-top: 2px;
    }
  }
</style>
