<!-- @component A tool call, or the record of a request to make one, as a line that opens. -->
<script lang="ts">
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import ShieldQuestion from "@lucide/svelte/icons/shield-question-mark";
  import type { Permission, Session, ToolCall } from "../lib/api/types";
  import type { Tone } from "../lib/status";
  import Counts from "../ui/Counts.svelte";
  import Output from "../ui/Output.svelte";
  import Visible from "../ui/Visible.svelte";
  import Attachments from "./Attachments.svelte";
  import EntryFold from "./EntryFold.svelte";
  import PathLink from "./PathLink.svelte";
  import { titleOfTool, TOOL_ICONS } from "./tools";
  import ToolSubject from "./ToolSubject.svelte";
  import Unclipped from "./Unclipped.svelte";

  const ANSWERS: Record<Permission["state"], [string, Tone]> = {
    pending: ["Waiting for you", "warn"],
    allowed: ["Allowed", "plain"],
    denied: ["Denied", "bad"],
    cancelled: ["Not answered", "plain"],
  };

  let { session, entry, request }: { session: Session; entry: ToolCall | Permission; request?: Permission } = $props();
  const toolOf = (one: ToolCall | Permission) => (one.type === "tool" ? one : one.tool);
  const tool = $derived(toolOf(entry));
  const running = $derived(entry.type === "tool" && (entry.status === "pending" || entry.status === "in_progress"));
  const Icon = $derived(entry.type === "tool" ? TOOL_ICONS[entry.kind] : ShieldQuestion);
  const [ending, tone] = $derived.by((): [string, Tone] => {
    // A refusal explains the failure that follows from it.
    if (entry.type === "permission" || (request && request.state !== "allowed")) return ["", "plain"];
    if (entry.exit_code) return [`Exit ${entry.exit_code}`, "bad"];
    if (entry.status === "failed") return ["Failed", "bad"];
    return [entry.status === "cancelled" ? "Cancelled" : "", "plain"];
  });
</script>

<EntryFold id={entry.id}>
  {#snippet summary()}
    <span class="row toned icon" data-tone={running ? "busy" : tone}>
      {#if running && session.state !== "waiting"}<LoaderCircle class="spin" />{:else}<Icon />{/if}
    </span>
    <span class={["truncate", { mono: tool.kind === "execute", faint: entry.type === "permission" }]}>
      <Visible text={titleOfTool(tool, session.folder).slice(0, 300)} />
    </span>
    {#if entry.type === "tool" && entry.status === "completed"}<Counts files={tool.diffs} />{/if}
    {#if request}
      {const [answer, answerTone] = $derived(ANSWERS[request.state])}
      <span class="toned ending" data-tone={answerTone}>{answer}{request.by === "policy" ? " by policy" : ""}</span>
    {/if}
    {#if ending}<span class="toned ending" data-tone={tone}>{ending}</span>{/if}
  {/snippet}
  <Unclipped session={session.id} {entry} fetch={tool.clipped && !running}>
    {#snippet children(whole)}
      {const shown = $derived(toolOf(whole))}
      <ToolSubject tool={shown} folder={session.folder} />
      {#each shown.diffs.filter(({ status }) => status !== "deleted") as { path }, index (index)}
        <PathLink {path} folder={session.folder} />
      {/each}
      {#if shown.output}<Output text={shown.output} fromEnd={shown.kind === "execute"} />{/if}
      {#if shown.clipped}<p class="note">Only a part is shown so far.</p>{/if}
      {#if request?.chosen}<p class="note">
          Answer: {request.choices.find(({ id }) => id === request.chosen)?.label ?? request.chosen}
        </p>{/if}
      {#if !shown.output && !shown.diffs.length && !shown.attachments.length && whole.type === "tool"}
        <p class="note">{running ? "No output yet." : "No output."}</p>
      {/if}
    {/snippet}
  </Unclipped>
</EntryFold>
{#if tool.attachments.length}<div class="made"><Attachments attachments={tool.attachments} /></div>{/if}

<style>
  .made {
    padding: 0.125rem 0 0.375rem 1.4375rem;
  }
  .icon,
  .ending {
    flex: none;
  }
  .ending {
    font-size: var(--text-small);
  }
  .ending + .ending::before {
    content: "·";
    margin-right: 0.5rem;
    color: var(--ink-faint);
  }
</style>
