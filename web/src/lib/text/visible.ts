// Characters that draw nothing, or that reorder their neighbours, and so can disguise a command or a name.

const HIDDEN = /((?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
const NAMES: Record<string, string> = { "\r": "CR", "\x1b": "ESC", "\n": "LF" };

/** Splits a text so that every odd part is the name of a hidden character. */
export function reveal(text: string, oneLine = false): string[] {
  const parts = text.split(oneLine ? new RegExp(`(\n)|${HIDDEN.source}`, "u") : HIDDEN);
  return parts.filter((part) => part !== undefined).map((part, index) => (index % 2 ? nameOf(part) : part));
}

function nameOf(character: string): string {
  return NAMES[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A program's output without its colour and cursor codes. */
export function withoutEscapes(text: string): string {
  // eslint-disable-next-line no-control-regex
  return text.replace(/\x1b\[[0-?]*[ -/]*[@-~]/g, "");
}
