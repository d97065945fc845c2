// What the keys mean around the composer.
import { PLATFORM, spell } from "../lib/keys/chords";

/** How a prompt reaches an agent that is at work. */
export type Delivery = "queue" | "steer" | "interrupt";

/** Where the keyboard is on the screen, focus raises it, and Enter is the only way to break a line. */
export const isTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

const MOD = PLATFORM === "mac" ? "Meta" : "Ctrl";
export const DELIVERY_KEYS: Record<Delivery, string> = {
  queue: "Enter",
  steer: spell(`${MOD}+Enter`),
  interrupt: spell(`${MOD}+Shift+Enter`),
};

/** Null for a key that does not send. */
export function deliveryOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Delivery | null {
  if (key !== "Enter" || altKey) return null;
  if (ctrlKey || metaKey) return shiftKey ? "interrupt" : "steer";
  return shiftKey || isTouch() ? null : "queue";
}

export function isTextField(target: EventTarget | null): boolean {
  const fields = "input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable], [role=listbox]";
  return target instanceof Element && target.closest(fields) !== null;
}

/** A request's card, as the composer sees it. */
export interface Answerable {
  /** Whether one number can be the whole answer. */
  readonly isOneChoice: boolean;
  focus(): void;
  /** The answer that this number gives by itself, if it gives one. */
  numbered(number: number): { label: string; give(): void } | undefined;
}
