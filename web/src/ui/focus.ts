/**
 * An attachment for a part whose controls come, go and move. If the focused one is taken off the page, the focus
 * passes to itself in its new place, to the control with its `data-focus`, to the main one, or to the part.
 */
export function keepFocus(part: HTMLElement): () => void {
  let last: HTMLElement | null = null;
  const note = ({ target }: Event) => (last = target instanceof HTMLElement && part.contains(target) ? target : null);
  const leave = () => (last = null);
  const observer = new MutationObserver(() => {
    if (!last || document.activeElement !== document.body) return;
    const name = last.dataset.focus;
    const twin = name ? part.querySelector<HTMLElement>(`[data-focus="${CSS.escape(name)}"]`) : null;
    const heir = last.isConnected ? last : (twin ?? part.querySelector<HTMLElement>("[data-main]") ?? part);
    heir.focus({ preventScroll: true });
  });
  observer.observe(part, { childList: true, subtree: true });
  addEventListener("focusin", note);
  addEventListener("pointerdown", leave);
  return () => {
    observer.disconnect();
    removeEventListener("focusin", note);
    removeEventListener("pointerdown", leave);
  };
}
