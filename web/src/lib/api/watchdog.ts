// A connection can die without an error. Only silence tells.
const GRACE_MS = 2000;

export class Watchdog {
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly bark: () => void) {}

  /** Barks unless this is called again, or `rest` is, within that time and a little more. */
  expect(ms: number): void {
    this.rest();
    // In a tab that was frozen, the timer can run before messages that arrived long ago. They get their turn first.
    this.#timer = setTimeout(() => (this.#timer = setTimeout(this.bark, GRACE_MS)), ms);
  }

  rest(): void {
    clearTimeout(this.#timer);
  }
}
