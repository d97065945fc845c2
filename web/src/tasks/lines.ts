// Fields that take one item on each line, as that of the checks does.
import { Stored } from "../lib/state/stored.svelte";

export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** What the user has typed as a session's checks, on any page, until they have been run. */
export const typedChecks = (session: string) => new Stored<string | null>(`private.checks.${session}`, null);
