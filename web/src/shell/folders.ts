// A path as it is being typed.

/** A path that starts at neither the root nor `~` is taken from the home folder. */
export function fullPath(typed: string): string {
  const text = typed.trim();
  return /^[/~]/.test(text) ? text : `~/${text}`;
}

/** The folder to list, with its slash, and the start of a name in it. */
export function splitPath(typed: string): { folder: string; start: string } {
  const path = fullPath(typed);
  const cut = path.lastIndexOf("/") + 1;
  return cut ? { folder: path.slice(0, cut), start: path.slice(cut) } : { folder: "~/", start: "" };
}

export function parentOf(folder: string): string {
  return folder.slice(0, folder.lastIndexOf("/") + 1) || "/";
}
