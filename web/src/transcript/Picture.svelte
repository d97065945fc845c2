<!-- @component A small picture that opens to a large one. -->
<script lang="ts">
  import Viewer from "./Viewer.svelte";

  /** A `thumbnail` has its height before it loads, so nothing moves when it does. */
  let { src, name, thumbnail = false }: { src: string | undefined; name: string; thumbnail?: boolean } = $props();
  let large = $state(false);
</script>

<button class={["frame", { thumbnail }]} title={name} onclick={() => (large = true)}><img {src} alt={name} /></button>
{#if large && src}<Viewer {src} {name} onclose={() => (large = false)} />{/if}

<style>
  button {
    max-width: 100%;
    vertical-align: top;
    cursor: zoom-in;
    overflow-anchor: none;
  }
  img {
    display: block;
    max-width: 100%;
    max-height: 22rem;
    min-width: 1.5rem;
    min-height: 1.5rem;
    object-fit: scale-down;
  }
  .thumbnail img {
    min-width: 3rem;
    max-width: min(16rem, 100%);
    height: 6rem;
  }
</style>
