<!-- @component A file's numbered, coloured lines. Only those in sight are drawn. -->
<script lang="ts" module>
  import type { Tab } from "../panel/address";

  /** The top line of each tab that has been looked at. Opening a file again makes a new tab, which jumps. */
  const tops = new WeakMap<Tab, number>();
</script>

<script lang="ts">
  import { untrack } from "svelte";
  import { Virtualizer, type VirtualizerHandle } from "virtua/svelte";
  import { colour, languageOf, type Token } from "../lib/text/colour";
  import { count } from "../lib/text/format";
  import { entrance } from "../panel/entrance";
  import Visible from "../ui/Visible.svelte";

  interface Props {
    path: string;
    text: string;
    lines: string[];
    tab: Tab | undefined;
    /** The user has marked a line, or taken the mark away. */
    onmark: (tab: Tab) => void;
  }

  const LINE_CHARS = 5000;
  const LINE_PIXELS = 19;

  let { path, text, lines, tab, onmark }: Props = $props();
  let list = $state<VirtualizerHandle>();
  let coloured = $state.raw<Token[][] | null>(null);
  /** The tab whose line is in sight already. */
  let reached: Tab | undefined;

  $effect(() => {
    const stale = new AbortController();
    void colour(text, languageOf(path), stale.signal).then((tokens) => stale.signal.aborted || (coloured = tokens));
    return () => stale.abort();
  });

  $effect(() => {
    if (!list || !tab || tab === reached) return;
    const top = tops.get((reached = tab));
    const last = untrack(() => lines.length);
    if (top !== undefined) list.scrollToIndex(Math.min(top, last - 1));
    else if (tab.line) list.scrollToIndex(Math.min(tab.line, last) - 1, { align: "center" });
  });

  /** While new colours are on their way, a line that is unchanged keeps its old ones. */
  function tokensOf(line: string, index: number): Token[] {
    const tokens = coloured?.[index];
    const holds = line.length <= LINE_CHARS && tokens?.map((token) => token.text).join("") === line;
    return tokens && holds ? tokens : [{ text: line.slice(0, LINE_CHARS), kind: "" }];
  }

  const indentOf = (line: string) => /^[ \t]{0,40}/.exec(line)?.[0].replaceAll("\t", "    ").length;

  function mark(line: number) {
    onmark((reached = { kind: "file", path, line: line === tab?.line ? undefined : line }));
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class="mono code"
  role="group"
  aria-label="Content"
  tabindex="0"
  style:--digits={String(lines.length).length}
  {@attach entrance}
>
  <Virtualizer
    bind:this={list}
    data={lines}
    itemSize={LINE_PIXELS}
    bufferSize={800}
    onscroll={(offset) => tab && list && tops.set(tab, list.findItemIndex(offset))}
  >
    {#snippet children(line, index)}
      <div class="line" aria-current={index + 1 === tab?.line ? "location" : undefined}>
        <!-- From the keyboard, the field above marks a line. -->
        <span class="number" aria-hidden="true" data-line={index + 1} onclick={() => mark(index + 1)}></span>
        <span class="verbatim grow text" style:--indent={indentOf(line)}>
          {#each tokensOf(line, index) as token, place (place)}<span class={token.kind}>
              <Visible text={token.text} />
            </span>{:else}<br />{/each}{#if line.length > LINE_CHARS}<span class="note">
              … and {count(line.length - LINE_CHARS, "more character")}
            </span>{/if}
        </span>
      </div>
    {/snippet}
  </Virtualizer>
</div>

<style>
  .code {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    line-height: 19px;
    outline: 0;
    &:focus-visible {
      box-shadow: 0 -1px var(--accent);
    }
  }
  .line {
    display: flex;
    padding-right: 0.75rem;
    &[aria-current] {
      background: color-mix(in srgb, var(--accent) 9%, var(--page));
      box-shadow: inset 2px 0 var(--accent);
    }
  }
  /* What wraps stays inside its line's indentation. */
  .text {
    --hang: min((var(--indent) + 4) * 1ch, var(--deepest, 24ch));
    padding-left: var(--hang);
    text-indent: calc(-1 * var(--hang));
  }
  @media (width < 48rem) {
    .text {
      --deepest: 16ch;
    }
  }
  .number {
    flex: none;
    width: calc(var(--digits) * 1ch + 2rem);
    padding-right: 1rem;
    color: var(--ink-faint);
    text-align: end;
    cursor: pointer;
    &::before {
      content: attr(data-line);
    }
    &:hover {
      color: var(--accent);
    }
  }
</style>
