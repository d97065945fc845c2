// A path as it is being typed.
import { slashed } from "../lib/text/format";

/** A path that starts at neither the root nor `~` is taken from the home folder. */
export function fullPath(typed: string): string {
  const text = slashed(typed.trim());
  return /^([/~]|[a-z]:\/)/i.test(text) ? text : `~/${text}`;
}

/** The folder to list, with its slash, and the start of a name in it. */
export function splitPath(typed: string): { folder: string; start: string } {
  const path = fullPath(typed);
  const cut = path.lastIndexOf("/") + 1;
  return cut ? { folder: path.slice(0, cut), start: path.slice(cut) } : { folder: "~/", start: "" };
}

export function parentOf(folder: string): string {
  const path = slashed(folder);
  return path.slice(0, path.lastIndexOf("/") + 1) || (/^[a-z]:$/i.test(path) ? `${path}/` : "/");
}
