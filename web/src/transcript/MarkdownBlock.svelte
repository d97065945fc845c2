<!-- @component A paragraph, a list or the like. It touches the page only where its own text changes. -->
<script lang="ts">
  import { render } from "../lib/text/markdown";
  import Fenced from "./Fenced.svelte";
  import LocalPicture from "./LocalPicture.svelte";
  import { morph } from "./morph";
  import { useReading } from "./reading";

  /** `references` are the message's link definitions, as JSON. */
  let { source, references, name }: { source: string; references: string; name: string } = $props();
  const { desk } = useReading();
  const own = $derived(source);
  const known = $derived(own.includes("]") ? references : "{}");
  const { content, islands } = $derived(render(own, JSON.parse(known), desk?.hasFile));
  let hosts = $state.raw<Element[]>([]);

  function draw(block: HTMLElement) {
    morph(block, content);
    if (islands.length) hosts = [...block.querySelectorAll("[data-island]")];
  }

  function place(island: HTMLElement, host: Element | undefined) {
    if (host && island.parentNode !== host) host.replaceChildren(island);
  }

  function open({ target }: Event) {
    const { path, line } = (target as Element).closest<HTMLElement>("[data-path]")?.dataset ?? {};
    if (path) desk?.openFile(path, Number(line) || undefined);
  }
</script>

<!-- svelte-ignore a11y_no_static_element_interactions -->
<div {@attach draw} onclick={open} onkeydown={(event) => event.key === "Enter" && open(event)}></div>
{#each islands as island, index (index)}
  <!-- Made here, where Svelte can find it, and moved into the text. -->
  <div hidden>
    <span {@attach (element) => place(element, hosts[index])}>
      {#if "code" in island}
        <Fenced code={island.code} name="{name}/{index}" />
      {:else}
        <LocalPicture path={island.picture} name={island.name} />
      {/if}
    </span>
  </div>
{/each}
