// Which links and which bits of inline code name a file.
import { languageOf } from "./colour";

export interface Place {
  path: string;
  line?: number;
}

export type HasFile = (name: string) => boolean;

const LINE = /(?::(\d{1,9})(?:[:-]\d+)?|#L(\d{1,9})(?:C\d+)?(?:-L?\d+(?:C\d+)?)?)$/;
const HOST = /^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}\//;

function split(text: string): Place {
  const [suffix = "", first, second] = LINE.exec(text) ?? [];
  return { path: text.slice(0, text.length - suffix.length), line: Number(first ?? second) || undefined };
}

/** `address` is percent-encoded, as a link's is. */
export function placeOfLink(address: string): Place | null {
  const { path, line } = split(address.replace(/^file:\/\/(?:localhost)?(?=\/)/i, ""));
  if (/^(?:[a-z][\w+.-]*:|\/\/|#|www\.|$)/i.test(path)) return null;
  try {
    return { path: decodeURIComponent(path.replace(/#.*/, "")), line };
  } catch {
    return null;
  }
}

/** `response.json` may be anything, so a name with no folder and no line counts only if the session has such a file. */
export function placeOfCode(code: string, hasFile?: HasFile): Place | null {
  if (code.length > 500) return null;
  const place = split(code);
  const { path, line } = place;
  if (!/^[\p{L}\p{N}_./+-][\p{L}\p{N}_./+@[\]-]*$/u.test(path) || path.includes("//") || HOST.test(path)) return null;
  if (path.includes("/")) return /\.[a-z]\w{0,9}$|\/[A-Z][a-z]+file$/.test(path) ? place : null;
  if (!/\.|file$/.test(path)) return null;
  return (line && (languageOf(path) || path.endsWith(".txt"))) || hasFile?.(path) ? place : null;
}
