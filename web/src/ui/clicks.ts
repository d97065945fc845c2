/** A handler for a click, but not for the second of a double click, which lands on whatever the first has put there. */
export function firstClick(work: () => unknown): (event: MouseEvent) => void {
  return (event) => (event.detail > 1 ? event.preventDefault() : void work());
}
