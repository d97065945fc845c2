<!-- @component Goes between two items of a flex box, takes no room, and sets the size in pixels of one of them. -->
<script lang="ts">
  interface Props {
    label: string;
    /** Where the pane that is sized lies, seen from the splitter. */
    pane: "left" | "right" | "above" | "below";
    value: number;
    min: number;
    max: number;
    /** The size that a double click or Enter goes back to. */
    initial?: number;
    onchange?: (value: number) => void;
  }

  let { label, pane, value = $bindable(), min, max, initial, onchange }: Props = $props();
  const upright = $derived(pane === "left" || pane === "right");
  const sign = $derived(pane === "left" || pane === "above" ? 1 : -1);
  const clamp = (size: number) => Math.round(Math.max(min, Math.min(max, size)));
  const placeOf = (event: PointerEvent) => sign * (upright ? event.clientX : event.clientY);
  /** While dragging, the size less the pointer's place. */
  let grip = $state<number>();

  function resize(size: number | undefined) {
    if (size === undefined) return;
    const next = clamp(size);
    value = next;
    onchange?.(next);
  }

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }) {
    if (event.button !== 0) return;
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    grip = clamp(value) - placeOf(event);
  }

  function onkeydown(event: KeyboardEvent) {
    const [back, forward] = upright ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const [now, step] = [clamp(value), sign * (event.shiftKey ? 64 : 16)];
    const sizes = { [back]: now - step, [forward]: now + step, Home: min, End: max, Enter: initial };
    if (sizes[event.key] === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    resize(sizes[event.key]);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class={["splitter", { upright, held: grip !== undefined }]}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation={upright ? "vertical" : "horizontal"}
  aria-valuenow={clamp(value)}
  aria-valuemin={min}
  aria-valuemax={Math.round(max)}
  {onpointerdown}
  onpointermove={(event) => grip !== undefined && resize(grip + placeOf(event))}
  onlostpointercapture={() => (grip = undefined)}
  ondblclick={() => resize(initial)}
  {onkeydown}
></div>

<style>
  .splitter {
    --reach: 3px;
    position: relative;
    z-index: 1;
    flex: none;
    height: calc(2 * var(--reach));
    margin: calc(-1 * var(--reach)) 0;
    padding: calc(var(--reach) - 1px) 0;
    outline: 0;
    background-clip: content-box;
    cursor: row-resize;
    touch-action: none;
    transition: background-color 0.1s;
    &.upright {
      width: calc(2 * var(--reach));
      height: auto;
      margin: 0 calc(-1 * var(--reach));
      padding: 0 calc(var(--reach) - 1px);
      cursor: col-resize;
    }
    &:is(:hover, :focus-visible, .held) {
      background-color: var(--accent);
    }
    @media (pointer: coarse) {
      --reach: 8px;
    }
  }
</style>
