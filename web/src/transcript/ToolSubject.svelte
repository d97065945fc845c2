<!-- @component What a tool call acts on: its command and diffs, or else its arguments. -->
<script lang="ts">
  import type { ToolCall } from "../lib/api/types";
  import { count, indentJson } from "../lib/text/format";
  import FileChange from "../ui/FileChange.svelte";
  import Output from "../ui/Output.svelte";
  import Visible from "../ui/Visible.svelte";
  import PathLink from "./PathLink.svelte";

  /** `whole` is for a call that the user is asked to approve. */
  let { tool, folder, whole = false }: { tool: ToolCall; folder: string; whole?: boolean } = $props();
  const plainRead = $derived(!whole && tool.kind === "read" && tool.paths.length > 0);
  const input = $derived(
    tool.command || tool.diffs.length || plainRead || tool.input === "{}" ? "" : indentJson(tool.input),
  );
  const paths = $derived(tool.paths.filter((path) => !tool.diffs.some((diff) => diff.path === path)));
  const lines = $derived(tool.command.trimEnd().split("\n").length);
</script>

{#if tool.command}
  {#if whole && lines > 3}<p class="note">The command has {count(lines, "line")}.</p>{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <pre class={["frame verbatim command", { clamped: !whole }]} tabindex={whole ? undefined : 0}><Visible
      text={tool.command}
    /></pre>
{/if}
{#each paths as path, index (index)}
  <PathLink {path} {folder} />
{/each}
{#each tool.diffs as file, index (index)}
  <FileChange {file} {folder} rows={whole ? 10_000 : 120} />
{/each}
{#if input && whole}
  <pre class="frame verbatim"><Visible text={input} /></pre>
{:else if input}
  <Output text={input} />
{/if}

<style>
  pre {
    padding: 0.5rem 0.625rem;
  }
  .command::before {
    content: "$ ";
    color: var(--ink-faint);
  }
  .clamped {
    max-height: 18rem;
    overflow-y: auto;
  }
</style>
