// Whether an element is in or near the view, and whether the user has hold of it.

const listeners = new WeakMap<Element, (near: boolean) => void>();
let observer: IntersectionObserver | undefined;

export function watchNearness(element: Element, listener: (near: boolean) => void): () => void {
  observer ??= new IntersectionObserver(
    (sightings) => {
      for (const { target, isIntersecting, boundingClientRect } of sightings) {
        // What is hidden for now, as behind another tab, has not moved.
        if (boundingClientRect.width) listeners.get(target)?.(isIntersecting);
      }
    },
    { rootMargin: "1200px", scrollMargin: "1200px" },
  );
  listeners.set(element, listener);
  observer.observe(element);
  return () => observer?.unobserve(element);
}

export function isSelected(element: Element): boolean {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  return !!range && !range.collapsed && range.intersectsNode(element);
}

/** Acts at once, or as soon as `held` is false after a change of selection or focus. Returns how to call it off. */
export function whenLetGo(held: () => boolean, act: () => void): () => void {
  const waiting = new AbortController();
  const check = () => {
    if (held()) return;
    waiting.abort();
    act();
  };
  check();
  for (const type of ["selectionchange", "focusin"]) document.addEventListener(type, check, { signal: waiting.signal });
  return () => waiting.abort();
}
