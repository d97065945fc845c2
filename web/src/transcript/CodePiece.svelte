<!-- @component New text shows at once, after the colours that are there, and gets its own when they come. -->
<script lang="ts">
  import { colour, type Token } from "../lib/text/colour";
  import { morph } from "./morph";
  import { isSelected, whenLetGo } from "./nearness";

  let props: { text: string; language: string } = $props();
  const { text, language } = $derived(props);
  let shown = "";

  function nodeOf({ text, kind }: Token): Node | string {
    return kind ? Object.assign(document.createElement("span"), { className: kind, textContent: text }) : text;
  }

  function paint(element: HTMLElement, lines: Token[][], rest: string) {
    const coloured = new DocumentFragment();
    lines.forEach((line, index) => coloured.append(index ? "\n" : "", ...line.map(nodeOf)));
    coloured.append(rest);
    coloured.normalize();
    morph(element, coloured);
  }

  function draw(element: HTMLElement) {
    const code = text;
    if (code.startsWith(shown)) element.append(code.slice(shown.length));
    else element.replaceChildren(code);
    shown = code;
    const wanted = new AbortController();
    let stopWaiting = () => {};
    void colour(code, language, wanted.signal).then((lines) => {
      if (!lines || !shown.startsWith(code) || (wanted.signal.aborted && isSelected(element))) return;
      // Colouring replaces text nodes, which would end a selection in them.
      stopWaiting = whenLetGo(
        () => isSelected(element),
        () => paint(element, lines, shown.slice(code.length)),
      );
    });
    return () => {
      wanted.abort();
      stopWaiting();
    };
  }
</script>

<pre {@attach draw}></pre>
