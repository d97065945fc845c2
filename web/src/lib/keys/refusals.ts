// The chords that make no good shortcut, and why.
import { PLATFORM, type Platform } from "./chords";

/** Each line is some modifiers, and the keys that are taken with them. */
const chords = (...lines: string[]) =>
  lines.flatMap((line) => line.split(" ").flatMap((key, index, [held]) => (index ? `${held}${key}` : [])));

const DIGITS = "0 1 2 3 4 5 6 7 8 9";
const ARROWS = "ArrowLeft ArrowRight ArrowUp ArrowDown";
const CARET = `${ARROWS} Home End Backspace Delete`;

const BROWSER: Record<Platform, string[]> = {
  mac: chords(
    `Meta+ N T W Q L R F G H M , [ ] \` - = Plus Tab Space ${DIGITS}`,
    "Shift+Meta+ N T W Q R G P [ ] { } = Plus Tab 3 4 5",
    `Alt+Meta+ I J C H Escape ${ARROWS}`,
    `Ctrl+ Tab PageUp PageDown Space ${ARROWS}`,
    "Ctrl+Shift+ Tab PageUp PageDown",
    "Ctrl+Meta+ F Q Space",
  ),
  other: chords(
    `Ctrl+ N T W Q L R F G - = Plus Tab PageUp PageDown F4 F5 Escape ${DIGITS}`,
    "Ctrl+Shift+ N T W Q R G P I J C = Plus Tab PageUp PageDown Delete Escape",
    `Alt+ D E F ArrowLeft ArrowRight Home Tab Space F4 Escape ${DIGITS}`,
    "Alt+Shift+ Tab",
    `Ctrl+Alt+ Delete ${ARROWS}`,
  ),
};

const EDITING: Record<Platform, string[]> = {
  mac: chords(
    `Meta+ A C V X Z ${CARET}`,
    `Shift+Meta+ V Z ${CARET}`,
    `Alt+ ${CARET}`,
    `Alt+Shift+ ${CARET}`,
    "Ctrl+ A B D E F H K L N O P T V Y",
    "Ctrl+Shift+ A B E F N P V",
  ),
  other: chords(`Ctrl+ A C V X Y Z Insert Space ${CARET}`, `Ctrl+Shift+ U V Z ${CARET}`),
};

/** What is wrong with a chord, as the rest of a sentence that begins with it. Null if nothing is. */
export function refusal(chord: string, platform = PLATFORM): string | null {
  const held = chord.split("+");
  const key = held.pop() ?? "";
  const modifiers = held.filter((modifier) => modifier !== "Shift").join("+");
  const types = key.length === 1 || ["Plus", "Space"].includes(key) || key.startsWith("Intl");
  if (BROWSER[platform].includes(chord) || (!modifiers && /^F([1356]|1[012])$/.test(key))) {
    return "belongs to the browser or the system.";
  }
  if (EDITING[platform].includes(chord)) return "is used for editing text.";
  if (!modifiers && !/^F\d+$/.test(key)) {
    return `is needed for typing. Hold ${platform === "mac" ? "⌘ or ⌃" : "Ctrl or Alt"} with it.`;
  }
  if (key === "Enter") return "is used for sending a prompt.";
  if (platform === "mac") return types && modifiers === "Alt" ? "types a character." : null;
  if (held.includes("Meta")) return "belongs to the system.";
  return types && modifiers === "Ctrl+Alt" ? "types a character on keyboards that have AltGr." : null;
}
