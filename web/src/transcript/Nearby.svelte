<!--
@component Draws its content only near the view, or while the selection or the focus is in it. Elsewhere it is a gap of
the same height. These nest, and stay in the normal flow, so the browser's scroll anchoring holds the reader's place.
-->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { isSelected, watchNearness, whenLetGo } from "./nearness";
  import { useReading } from "./reading";

  interface Props {
    /** Unique in the session. Its height is remembered under it. */
    name: string;
    /** How many of its entries are folded away, which gives it another height. */
    hidden?: number;
    /** Its height in pixels until it has been drawn. */
    guess: number;
    /** Draws it wherever it is. */
    keep?: boolean;
    /** False while there is nothing to draw yet. */
    ready?: boolean;
    children: Snippet;
  }

  let { name, hidden = 0, guess, keep = false, ready = true, children }: Props = $props();
  const reading = useReading();
  const { heights } = reading;
  let element = $state<HTMLElement>();
  let near = $state<boolean>();
  let wanted = $state(false);
  /** Drawn and laid out. Before that, its size is about to change, so it cannot hold the reader's place. */
  let steady = $state(false);
  const kept = $derived(keep || reading.isSought(name));
  const key = $derived(`${name}-${hidden}`);
  const drawn = $derived(ready && (kept || wanted));

  $effect(() => element && watchNearness(element, (value) => (near = value)));

  $effect(() => {
    if (kept || near) return void (wanted = true);
    const part = element;
    if (!part || near === undefined || !untrack(() => wanted)) return;
    return whenLetGo(
      () => isSelected(part) || part.contains(document.activeElement),
      () => (wanted = false),
    );
  });

  // Measured as it changes, since asking at the moment that it goes would force a layout.
  $effect(() => {
    if (!drawn || !element) return;
    const observer = new ResizeObserver(([size]) => {
      if (size?.contentRect.width) heights.set(key, size.contentRect.height);
      steady = true;
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      steady = false;
    };
  });
</script>

<div
  bind:this={element}
  class={{ gap: !drawn, steady }}
  style:height={drawn ? undefined : `${heights.get(key) ?? guess}px`}
>
  {#if drawn}{@render children()}{/if}
</div>

<style>
  div {
    display: flow-root;
  }
  div:not(.steady) {
    overflow-anchor: none;
  }
</style>
