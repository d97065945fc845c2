// Paths as the daemon gives them: relative to the session's folder, or absolute.
import { reveal } from "../lib/text/visible";

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Empty for the session's own folder. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The folders that hold a path, innermost first. */
export function foldersOf(path: string): string[] {
  const folder = folderOf(path);
  return folder ? [folder, ...foldersOf(folder)] : [];
}

/** For a place that takes only a string: hidden characters appear by name. */
export function spelledOut(path: string): string {
  return reveal(path, true)
    .map((part, index) => (index % 2 ? `‹${part}›` : part))
    .join("");
}
