// Syntax colours for any text, as data. Each grammar loads on first use, in a worker.
import { Errands } from "./errands";
import { grammarOf } from "./languages";

/** `kind` is a class name that `styles/code.css` colours, or empty. */
export interface Token {
  text: string;
  kind: string;
}

/** Stretches of text, end to end. Two flat lists cross from a worker far faster than tokens do. */
export interface Runs {
  lengths: number[];
  kinds: string[];
}

export const MOST_CHARS = 500_000;
/** A longer line is generated, and would be thousands of elements. */
export const MOST_LINE_CHARS = 2000;

const errands = new Errands<[string, string], Runs | null>(
  () => new Worker(new URL("./colour.worker.ts", import.meta.url), { type: "module" }),
);

/** The language for a file's path, if there is a grammar for it. */
export function languageOf(path: string): string | undefined {
  const name = path.split(/[\\/]/).at(-1) ?? "";
  const parts = name.split(".");
  const family = /^(?:dockerfile|containerfile|makefile|\.env)(?=\.)/i.exec(name)?.[0];
  return grammarOf(name) ?? grammarOf(parts.at(-1) ?? "") ?? grammarOf(family ?? "");
}

/**
 * One list of tokens for each line of `code.split("\n")`. Null where the code stays plain.
 * `language` may also be what a Markdown fence says, such as `py`.
 */
export async function colour(
  code: string,
  language: string | undefined,
  signal?: AbortSignal,
): Promise<Token[][] | null> {
  if (!language || code.length > MOST_CHARS) return null;
  const runs = await errands.run([code, grammarOf(language) ?? language.toLowerCase()], signal);
  return runs && linesOf(code, runs);
}

export function linesOf(code: string, { lengths, kinds }: Runs): Token[][] {
  let run = 0;
  let runEnd = lengths[0] ?? 0;
  let at = 0;
  return code.split("\n").map((line) => {
    const tokens: Token[] = [];
    const end = at + line.length;
    while (at < end) {
      while (runEnd <= at) runEnd += lengths[++run] ?? Infinity;
      tokens.push({ text: code.slice(at, (at = Math.min(runEnd, end))), kind: kinds[run] ?? "" });
    }
    at++;
    return line.length > MOST_LINE_CHARS ? [{ text: line, kind: "" }] : tokens;
  });
}
