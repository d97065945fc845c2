<!-- @component The top edge of its parent, whose `--terminal-height` it sets by pointer or arrow keys. -->
<script lang="ts">
  const STORED = "splashdeck.terminal-height";
  const [LEAST, USUAL, MOST, STEP] = [15, 35, 75, 5];

  let grip: HTMLElement;
  /** In percent of the window, so that it suits any. */
  let height = $state(Number(localStorage.getItem(STORED)) || USUAL);

  $effect(() => grip.parentElement?.style.setProperty("--terminal-height", `${height}dvh`));

  function set(wanted: number) {
    height = Math.min(MOST, Math.max(LEAST, wanted));
    localStorage.setItem(STORED, String(height));
  }

  function drag({ pointerId, clientY }: PointerEvent) {
    const bottom = grip.parentElement?.getBoundingClientRect().bottom ?? innerHeight;
    if (grip.hasPointerCapture(pointerId)) set((100 * (bottom - clientY)) / innerHeight);
  }

  function press(event: KeyboardEvent) {
    const wanted = { ArrowUp: height + STEP, ArrowDown: height - STEP, Home: LEAST, End: MOST }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    set(wanted);
  }
</script>

<!-- A separator that takes the focus is a widget, which Svelte does not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  bind:this={grip}
  role="separator"
  tabindex="0"
  aria-label="Terminal height"
  aria-valuemin={LEAST}
  aria-valuemax={MOST}
  aria-valuenow={Math.round(height)}
  onpointerdown={({ pointerId }) => grip.setPointerCapture(pointerId)}
  onpointermove={drag}
  ondblclick={() => set(USUAL)}
  onkeydown={press}
></div>

<style>
  div {
    position: absolute;
    z-index: 1;
    inset: -4px 0 auto;
    height: 7px;
    outline: none;
    cursor: row-resize;
    touch-action: none;
    user-select: none;
    &:hover,
    &:focus-visible {
      background: linear-gradient(var(--accent) 0 0) center / 100% 3px no-repeat;
    }
    @media (pointer: coarse) {
      top: -12px;
      height: 18px;
    }
  }
</style>
