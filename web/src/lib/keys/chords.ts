// A chord is a key with its modifiers, written out in full ("Ctrl+Shift+K"), so it means the same on any platform.
import { isComposing } from "./composition";

export type Platform = "mac" | "other";

/** The browser's, since that is where the keyboard is. */
export const PLATFORM: Platform = /Mac|iPhone|iPad/.test(navigator.platform) ? "mac" : "other";

const NOT_KEYS = /^(Control|Alt|AltGraph|Shift|Meta|OS|CapsLock|Fn|Unidentified)$/;
const PLACES: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};
const NAMES: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const MAC_NAMES: Record<string, string> = { Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Meta: "⌘", Enter: "↩" };

/** A key goes by its Latin character. One that has none (Cyrillic, a dead key, Option on a Mac) goes by its place. */
function keyOf({ key, code, altKey }: KeyboardEvent, platform: Platform): string {
  if (code === "Space") return "Space";
  if (key.length > 1 && key !== "Dead") return key;
  const latin = /^[!-~]$/.test(key) && !(platform === "mac" && altKey);
  // Some layouts have their digits only with Shift, and the key left of 1 is labelled differently on nearly all.
  if (latin && !/^(Digit|Backquote)/.test(code)) return key === "+" ? "Plus" : key.toUpperCase();
  return PLACES[code] ?? code.replace(/^(Key|Digit)/, "");
}

/** Null for a modifier alone, and for a key that is typing a character through AltGr or an input method. */
export function chordOf(event: KeyboardEvent, platform = PLATFORM): string | null {
  // A browser that fills in a form sends key events without a key.
  if (!event.key || NOT_KEYS.test(event.key) || isComposing(event)) return null;
  if (platform !== "mac" && event.getModifierState("AltGraph")) return null;
  const held = [event.ctrlKey && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", event.metaKey && "Meta"];
  return [...held.filter(Boolean), keyOf(event, platform)].join("+");
}

/** A chord as the platform's own menus would show it. */
export function spell(chord: string, platform = PLATFORM): string {
  const parts = chord.split("+").map((part) => NAMES[part] ?? part);
  return platform === "mac" ? parts.map((part) => MAC_NAMES[part] ?? part).join("") : parts.join("+");
}

/** Whether a shell or a program in a terminal has a use for the chord. */
export function belongsToShell(chord: string): boolean {
  return /^(Ctrl\+(?![`,]$)|Alt\+(?!Arrow(Up|Down)|Page)|Ctrl\+Alt\+|Shift\+)?[^+]+$/.test(chord);
}
