<!-- @component The left edge of a pane, which the pointer or the arrow keys move. -->
<script lang="ts">
  const STEP = 2;
  const [LEAST, MOST] = [25, 75];

  /** `share` is the pane's part of the width, in percent. A null asks for the usual one. */
  let { share, onshare }: { share: number; onshare: (share: number | null) => void } = $props();

  const move = (to: number) => onshare(Math.min(Math.max(to, LEAST), MOST));

  function onpointermove({ currentTarget, pointerId, clientX }: PointerEvent & { currentTarget: HTMLElement }) {
    const whole = currentTarget.parentElement?.getBoundingClientRect();
    if (whole && currentTarget.hasPointerCapture(pointerId)) move((100 * (whole.right - clientX)) / whole.width);
  }

  function onkeydown(event: KeyboardEvent) {
    const to = { ArrowLeft: share + STEP, ArrowRight: share - STEP, Home: LEAST, End: MOST }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    move(to);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="separator"
  aria-label="Width of the side panel"
  aria-orientation="vertical"
  aria-valuenow={Math.round(share)}
  aria-valuemin={LEAST}
  aria-valuemax={MOST}
  tabindex="0"
  onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
  {onpointermove}
  {onkeydown}
  ondblclick={() => onshare(null)}
></div>

<style>
  div {
    position: relative;
    z-index: 1;
    flex: none;
    width: 1px;
    outline: 0;
    background: var(--line);
    cursor: col-resize;
    touch-action: none;
    user-select: none;
    &::after {
      content: "";
      position: absolute;
      inset: 0 -5px 0 -2px;
    }
    &:hover,
    &:focus-visible {
      background: var(--accent);
      box-shadow: 0 0 0 1px var(--accent);
    }
  }
</style>
