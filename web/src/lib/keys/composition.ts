/** Whether a key belongs to an input method. WebKit ends composition first, and leaves only the key code to tell. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}
