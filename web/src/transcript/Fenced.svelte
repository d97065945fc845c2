<!-- @component A block of code or, once it is whole and valid Mermaid, the diagram that it describes. -->
<script lang="ts">
  import CodeXml from "@lucide/svelte/icons/code-xml";
  import Maximize from "@lucide/svelte/icons/maximize-2";
  import type { Code } from "../lib/text/markdown";
  import CopyButton from "../ui/CopyButton.svelte";
  import CodeText from "./CodeText.svelte";
  import { Diagram } from "./diagrams/diagram.svelte";
  import { useReading } from "./reading";
  import Viewer from "./Viewer.svelte";

  /** Text in a diagram that is shrunk further cannot be read, so the diagram scrolls. */
  const LEAST_SCALE = 0.45;

  let { code, name }: { code: Code; name: string } = $props();
  const reading = useReading();
  const { text, language, closed } = $derived(code);
  const diagram = new Diagram(() => (closed && language.toLowerCase() === "mermaid" ? text : ""));
  const { picture, problem } = $derived(diagram);
  const asSource = $derived(reading.isOpen(name));
  let large = $state(false);
</script>

<div class={["frame fenced", { drawn: picture && !asSource, shifting: language === "mermaid" }]}>
  <div class="row head">
    <span class="grow truncate note" title={problem}>{language}{problem && ` · Not drawn: ${problem}`}</span>
    {#if picture}
      <button class="button quiet" aria-pressed={asSource} onclick={() => reading.toggle(name)}>
        <CodeXml /> Source
      </button>
      <button class="button quiet icon" aria-label="Enlarge" title="Enlarge" onclick={() => (large = true)}>
        <Maximize />
      </button>
    {/if}
    <CopyButton {text} label="Copy code" />
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="body" tabindex="0">
    {#if picture && !asSource}
      {const { src, width, height } = $derived(picture)}
      <img {src} {width} {height} alt="Diagram" style:min-width="{width * LEAST_SCALE}px" />
    {:else}
      <CodeText {text} {language} {name} />
    {/if}
  </div>
</div>
{#if large && picture}<Viewer src={picture.src} name="Diagram" onclose={() => (large = false)} />{/if}

<style>
  .fenced {
    background: var(--well);
  }
  .drawn {
    background: var(--page);
  }
  /* Its content is replaced, so the reader's place must be held by something else. */
  .shifting {
    overflow-anchor: none;
  }
  .head {
    --control-height: 1.5rem;
    gap: 0.125rem;
    padding: 0.1875rem 0.1875rem 0 0.75rem;
    font-size: var(--text-small);
    user-select: none;
  }
  [aria-pressed="true"] {
    background: var(--selected);
  }
  .body {
    overflow-x: auto;
    padding: 0 0.75rem 0.625rem;
    outline-offset: -2px;
  }
  img {
    display: block;
    max-width: 100%;
    height: auto;
    margin-inline: auto;
  }
</style>
