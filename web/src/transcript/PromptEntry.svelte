<!-- @component What the agent was told, and by whom. A long prompt, which is mostly pasted output, starts folded. -->
<script lang="ts">
  import CornerDownRight from "@lucide/svelte/icons/corner-down-right";
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import Undo from "@lucide/svelte/icons/undo-2";
  import type { Message } from "../lib/api/types";
  import Output from "../ui/Output.svelte";
  import Ticked from "../ui/Ticked.svelte";
  import Attachments from "./Attachments.svelte";
  import Copyable from "./Copyable.svelte";
  import { useReading } from "./reading";

  let { prompt }: { prompt: Message } = $props();
  const reading = useReading();
  const { id, text, origin } = $derived(prompt);
  const lines = $derived(text.split("\n", 11));
  const long = $derived(lines.length > 10 || text.length > 1500);
  const start = $derived(long ? `${lines.slice(0, 3).join("\n").slice(0, 400).trimEnd()} …` : text);
  const open = $derived(reading.isOpen(`${id}`));
</script>

<Copyable {text}>
  {#snippet actions()}
    {#if reading.rewind && !reading.desk?.session.archived}
      {const label = "Rewind to before this prompt"}
      <button
        class="button quiet icon"
        aria-label={label}
        title={label}
        onclick={() => reading.rewind?.({ entry: id, undo: false })}
      >
        <Undo />
      </button>
    {/if}
  {/snippet}
  <div class={["stack prompt", { automatic: origin === "splashdeck" }]}>
    {#if origin === "steer"}
      <p class="row note"><CornerDownRight /> Steered during the turn</p>
    {:else if origin === "splashdeck"}
      <p class="row note"><RefreshCw /> Sent by Splashdeck</p>
    {/if}
    {#if open}<Output {text} />{:else if text}<p class="verbatim"><Ticked text={start} /></p>{/if}
    {#if long}
      <button class="link" aria-expanded={open} onclick={() => reading.toggle(`${id}`)}>
        {open ? "Show less" : "Show all"}
      </button>
    {/if}
    <Attachments attachments={prompt.attachments} />
  </div>
</Copyable>

<style>
  .prompt {
    --output-height: 28rem;
    gap: 0.25rem;
    padding: 0.625rem 0.875rem;
    border: var(--border);
    border-radius: var(--radius-large);
    background: var(--well);
    font-size: var(--text-body);
  }
  .automatic {
    border: 1px dashed var(--line-strong);
    background: none;
    color: var(--ink-soft);
    font-size: var(--text-ui);
  }
  .link {
    justify-self: start;
  }
</style>
