/** Whether a key belongs to an input method. WebKit ends composition first, and leaves only the key code to tell. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Keeps the Enter that confirms a composition from every handler on the page, and from submitting any form. */
export function guardComposition(): void {
  const guard = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !isComposing(event)) return;
    event.stopImmediatePropagation();
    if (event.target instanceof HTMLInputElement) event.preventDefault();
  };
  addEventListener("keydown", guard, { capture: true });
}
