<!-- @component One message of the protocol log, laid out for reading. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Frame } from "../lib/api/types";
  import { colour, type Token } from "../lib/text/colour";
  import { count, indentJson } from "../lib/text/format";
  import CopyButton from "../ui/CopyButton.svelte";
  import Visible from "../ui/Visible.svelte";

  let { frame, source, onclose }: { frame: Frame; source: string; onclose: () => void } = $props();
  const text = $derived(frame.source === "stderr" ? frame.text : indentJson(frame.text));
  let lines = $derived<Token[][]>([[{ text, kind: "" }]]);

  $effect(() => {
    const stale = new AbortController();
    void colour(text, frame.source === "stderr" ? undefined : "json", stale.signal).then((coloured) => {
      if (coloured && !stale.signal.aborted) lines = coloured;
    });
    return () => stale.abort();
  });
</script>

<section aria-label="Message">
  <div class="row tools">
    <span class="note grow truncate">{source} · {count(frame.size, "byte")}</span>
    <CopyButton text={frame.text} label="Copy the message" />
    <button class="button quiet icon" aria-label="Close the message" title="Close" onclick={onclose}><X /></button>
  </div>
  {#key frame.number}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="mono json" tabindex="0">
      {#if !text}<p class="faint">Too large to keep.</p>{/if}
      {#each lines as line, index (index)}
        <div class="verbatim">
          {#each line as token, place (place)}<span class={token.kind}><Visible text={token.text} /></span>{/each}
        </div>
      {/each}
    </div>
  {/key}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    height: 55%;
    border-top: var(--border);
    background: var(--page);
  }
  .tools {
    gap: 0.125rem;
    padding: 0.25rem 0.5rem 0.25rem 0.75rem;
  }
  .json {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    padding: 0 0.75rem 0.75rem;
    outline-offset: -2px;
  }
</style>
