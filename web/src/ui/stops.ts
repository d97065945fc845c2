// The keys that lead from a page's search field through what it has found, and back.
import { isComposing } from "../lib/keys/composition";

export const stopsIn = (list: HTMLElement): HTMLElement[] => [...list.querySelectorAll<HTMLElement>("[data-stop]")];

/** `onenter` is for Enter in the field. */
export function walkStops(event: KeyboardEvent, field: HTMLElement, list: HTMLElement, onenter: () => unknown): void {
  if (isComposing(event) || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const all = [field, ...stopsIn(list)];
  const index = all.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  if (event.key === "ArrowDown") all[index + 1]?.focus();
  else if (event.key === "ArrowUp") all[index - 1]?.focus();
  else if (index > 0 && ["Escape", "/"].includes(event.key)) field.focus();
  else if (index === 0 && event.key === "Enter") onenter();
  else return;
  event.preventDefault();
}
