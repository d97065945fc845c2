// Whether an element is in or near the view, and whether the user has hold of it.
import { flushSync } from "svelte";

const MARGIN = "1200px";
const SLICE_MS = 10;

const listeners = new WeakMap<Element, (near: boolean) => void>();
/** Sightings that have not been acted on. */
const news = new Map<Element, IntersectionObserverEntry>();
let observer: IntersectionObserver | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function distance({ boundingClientRect: { top, bottom } }: IntersectionObserverEntry): number {
  return Math.max(top - innerHeight, -bottom, 0);
}

/** What is in view is told at once. The rest is told nearest first, a slice at a time, so that keys get their turn. */
function tell(): void {
  clearTimeout(timer);
  const deadline = performance.now() + SLICE_MS;
  for (const sighting of [...news.values()].sort((a, b) => distance(a) - distance(b))) {
    if (distance(sighting) && performance.now() > deadline) return void (timer = setTimeout(tell));
    if (!news.delete(sighting.target)) continue;
    listeners.get(sighting.target)?.(sighting.isIntersecting);
    if (sighting.isIntersecting) flushSync();
  }
}

export function watchNearness(element: Element, listener: (near: boolean) => void): () => void {
  observer ??= new IntersectionObserver(
    (sightings) => {
      // What is hidden for now, as behind another tab, has not moved.
      for (const sighting of sightings) if (sighting.boundingClientRect.width) news.set(sighting.target, sighting);
      tell();
    },
    { rootMargin: MARGIN, scrollMargin: MARGIN },
  );
  listeners.set(element, listener);
  observer.observe(element);
  return () => {
    observer?.unobserve(element);
    news.delete(element);
  };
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
