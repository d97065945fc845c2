import type { AgentReport } from "../lib/api/types";
import type { Tone } from "../lib/status";

export const STANDINGS: Record<AgentReport["source"], { label: string; tone: Tone }> = {
  installed: { label: "Installed", tone: "good" },
  npx: { label: "Fetched on first use", tone: "plain" },
  missing: { label: "Not found", tone: "warn" },
};

const ORDER = Object.keys(STANDINGS);

/** Those at hand come first. */
export const bySource = (a: AgentReport, b: AgentReport): number => ORDER.indexOf(a.source) - ORDER.indexOf(b.source);

/** For reading: a word with a space in it is quoted, so that it is seen to be one. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^\S+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}
