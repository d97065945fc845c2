<!-- @component One file, kept current. -->
<script lang="ts">
  import AtSign from "@lucide/svelte/icons/at-sign";
  import { mentionOf } from "../composer/completion";
  import { isComposing } from "../lib/keys/composition";
  import { deck } from "../lib/state/deck.svelte";
  import { Live } from "../lib/state/live.svelte";
  import { count } from "../lib/text/format";
  import { useDesk } from "../session/desk.svelte";
  import CopyButton from "../ui/CopyButton.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import Visible from "../ui/Visible.svelte";
  import CodeLines from "./CodeLines.svelte";
  import { spelledOut } from "./paths";

  let { path }: { path: string } = $props();
  const desk = useDesk();
  const { layout } = desk;
  const { id } = desk.session;
  const file = new Live(
    () => desk.revision,
    () => deck.call("files/read", { id, path }),
  );
  const content = $derived(file.value);
  const text = $derived(content?.text.replace(/\n$/, "") ?? "");
  const lines = $derived(content?.text ? text.split("\n") : []);
  const picture = $derived(content?.kind === "image" && `${content.modified} ${content.size}`);
  const tab = $derived(layout.tab?.path === path ? layout.tab : undefined);
  const image = new Live(
    () => picture,
    () => deck.call("files/image", { id, path }),
  );

  function goToLine(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.key !== "Enter" || isComposing(event)) return;
    const line = Number.parseInt(event.currentTarget.value);
    desk.openFile(path, line > 0 ? Math.min(line, lines.length) : undefined);
  }
</script>

<div class="file">
  <div class="row tools">
    <span class="mono truncate path" title={spelledOut(path)}><bdi><Visible text={path} oneLine /></bdi></span>
    <CopyButton text={path} label="Copy the path" />
    <span class="note grow facts">
      {#if content}<span class={{ "wide-only": lines.length }}>
          {lines.length && !content.clipped ? count(lines.length, "line") : count(content.size, "byte")}
        </span>{/if}
    </span>
    {#if lines.length}
      <input
        class="field"
        aria-label="Go to line"
        placeholder="Line"
        inputmode="numeric"
        enterkeyhint="go"
        value={tab?.line ?? ""}
        onkeydown={goToLine}
      />
    {/if}
    <button
      class="button quiet icon"
      aria-label="Mention in the prompt"
      title="Mention in the prompt"
      onclick={() => desk.compose(`${mentionOf(path)} ${tab?.line ? `line ${tab.line} ` : ""}`)}
    >
      <AtSign />
    </button>
  </div>
  {#if !content}
    <div class="message"><ProblemBox problem={file.problem} tone="plain" /></div>
  {:else if content.kind === "image"}
    <div class="message picture">
      {#if image.value}<img src={image.value} alt={spelledOut(path)} />{/if}
      <ProblemBox problem={image.problem} tone="plain" />
    </div>
  {:else if content.kind === "binary"}
    <p class="faint message">This file is binary, or is text in an encoding such as UTF-16. Only UTF-8 is shown.</p>
  {:else if lines.length}
    {#if content.clipped}
      <p class="note clipped">
        This file is large, so it is shown only as far as line {lines.length.toLocaleString("en")}.
      </p>
    {/if}
    <CodeLines {path} {text} {lines} {tab} onmark={(marked) => layout.select(marked)} />
  {:else}
    <p class="faint message">This file is empty.</p>
  {/if}
</div>

<style>
  .file {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .tools,
  .clipped {
    gap: 0.25rem;
    padding: 0.25rem 0.5rem 0.25rem 1rem;
    border-bottom: var(--border);
  }
  /* A long path loses its start. */
  .path {
    color: var(--ink-soft);
    direction: rtl;
  }
  .facts {
    flex: 1 0 auto;
    padding-right: 0.25rem;
    text-align: end;
  }
  input {
    flex: none;
    width: 4.25rem;
    min-height: 0;
    padding-block: 0.125rem;
  }
  .clipped {
    background: var(--well);
  }
  .message {
    padding: 1rem;
  }
  .picture {
    display: flex;
    flex: 1;
    align-items: start;
    justify-content: center;
    min-height: 0;
  }
  img {
    max-width: 100%;
    max-height: 100%;
    background: repeating-conic-gradient(var(--line) 0 25%, var(--page) 0 50%) 0 0 / 1rem 1rem;
    outline: var(--border);
  }
</style>
