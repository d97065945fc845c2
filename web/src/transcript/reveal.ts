// Brings the entry that a search found into view: unfolded, with the match marked.
import { on } from "svelte/events";

/** What is around it is drawn bit by bit, and moves it. It is held in view until all has been still for this long. */
const STILL_MS = 1500;
const TAKING_OVER = ["wheel", "touchstart", "pointerdown", "keydown"];

export function reveal(scroller: HTMLElement, text: string, left: AbortSignal): void {
  if (left.aborted) return;
  let entry: HTMLElement | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let frame = 0;
  const soon = () => (frame ||= requestAnimationFrame(look));
  const changes = new MutationObserver(soon);
  const listeners = TAKING_OVER.map((type) => on(scroller, type, stop, { passive: true }));

  function look() {
    frame = 0;
    const found = scroller.querySelector<HTMLElement>("[data-sought]");
    if (!found) return;
    if (found !== entry) {
      entry = found;
      entry.querySelector<HTMLElement>("button:is(.summary, .link)[aria-expanded=false]")?.click();
      entry.tabIndex = -1;
      entry.focus({ preventScroll: true });
      return void soon();
    }
    const ranges = rangesOf(entry, text);
    CSS.highlights.set("sought", new Highlight(...ranges));
    if (text && !ranges.length) entry.querySelector<HTMLElement>(".output > button")?.click();
    const place = ranges.find((range) => range.startContainer.parentElement?.closest(".output")) ?? ranges[0];
    const output = place?.startContainer.parentElement?.closest(".output");
    if (place && output) bring(place, output);
    const fits = entry.offsetHeight < scroller.clientHeight * 0.75;
    bring(fits ? entry : (place ?? entry), scroller);
    clearTimeout(timer);
    timer = setTimeout(stop, STILL_MS);
  }

  function stop() {
    changes.disconnect();
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    for (const off of listeners) off();
  }

  changes.observe(scroller, { subtree: true, childList: true, attributeFilter: ["data-sought"] });
  left.addEventListener("abort", () => {
    stop();
    CSS.highlights.delete("sought");
  });
  soon();
}

function bring(target: Element | Range, scroller: Element): void {
  const below = target.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  scroller.scrollTop += below - scroller.clientHeight / 4;
}

/** The first places of the text, which colouring may have spread over several nodes. */
function rangesOf(element: Element, text: string, most = 100): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let all = "";
  while (walker.nextNode()) {
    nodes.push({ node: walker.currentNode, start: all.length });
    all += walker.currentNode.nodeValue;
  }
  const ranges: Range[] = [];
  for (let at = text ? all.indexOf(text) : -1; at >= 0 && ranges.length < most; at = all.indexOf(text, at + 1)) {
    const end = at + text.length;
    const [first, last] = [nodes.findLast(({ start }) => start <= at), nodes.findLast(({ start }) => start < end)];
    if (!first || !last) break;
    const range = new Range();
    range.setStart(first.node, at - first.start);
    range.setEnd(last.node, end - last.start);
    ranges.push(range);
  }
  return ranges;
}
