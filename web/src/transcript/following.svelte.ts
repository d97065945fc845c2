// Keeps a scrolling element at its end as its content grows, for as long as the user leaves it there.
import { on } from "svelte/events";
import { isSelected } from "./nearness";

const NEAR_PIXELS = 24;

export class Following {
  on = $state(true);
  /** Whether there is more below than can be seen. */
  away = $state(false);

  #scroller: HTMLElement | undefined;
  /**
   * As high as the view, and where it stands. Without it, a layout in the midst of a change, when the content is shorter
   * or the view higher for a moment, pulls the view up, and that cannot be told from a move by the user.
   */
  #prop = document.createElement("div");
  #top = 0;
  #view = 0;

  resume = (): void => {
    this.on = true;
    this.#look(true);
  };

  attach = (scroller: HTMLElement): (() => void) => {
    this.#scroller = scroller;
    const observer = new ResizeObserver(() => this.#look());
    for (const element of [scroller, ...scroller.children]) observer.observe(element);
    this.#prop.style.cssText = "position: absolute; top: 0; width: 1px; height: 100%; overflow-anchor: none";
    scroller.append(this.#prop);
    // What the user opens or selects should stay under the pointer.
    const opens = ({ target }: Event) => target instanceof Element && target.closest("[aria-expanded=false]");
    let selected = false;
    const stops = [
      on(scroller, "scroll", () => this.#look()),
      on(scroller, "click", (event) => opens(event) && (this.on = false), { capture: true }),
      on(document, "selectionchange", () => {
        const was = selected;
        selected = isSelected(scroller);
        if (selected !== was) this.on = !selected && !this.away;
      }),
    ];
    return () => [...stops, () => observer.disconnect()].forEach((stop) => stop());
  };

  // Growing content moves the end away too, and resizing moves the top, so only a plain move upwards stops the following.
  #look(forced = false): void {
    const scroller = this.#scroller;
    if (!scroller?.clientHeight) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    const below = scrollHeight - scrollTop - clientHeight;
    if (!forced && clientHeight === this.#view) {
      if (scrollTop < this.#top && below > 2) this.on = false;
      else if (scrollTop !== this.#top && below < NEAR_PIXELS) this.on = true;
    }
    this.#prop.style.top = "0";
    if (this.on) scroller.scrollTop = scrollHeight;
    this.away = !this.on && below >= NEAR_PIXELS;
    this.#top = scroller.scrollTop;
    this.#view = clientHeight;
    if (this.on) this.#prop.style.top = `${this.#top}px`;
  }
}
