<!-- @component Touches the page only when its own HTML changes. Code is coloured once it comes into view. -->
<script lang="ts">
  import { highlight } from "../lib/text/highlight";
  import { sanitise } from "../lib/text/markdown";

  let { html }: { html: string } = $props();
  let seen = false;

  function draw(block: HTMLElement) {
    block.replaceChildren(sanitise(html));
    if (!block.querySelector("pre > code[class]")) return;
    if (seen) return void highlight(block);
    const observer = new IntersectionObserver((sightings) => {
      if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
      seen = true;
      observer.disconnect();
      void highlight(block);
    });
    observer.observe(block);
    return () => observer.disconnect();
  }
</script>

<div {@attach draw}></div>
