// Searching, filtering and sorting the conversations that are loaded.
import type { HistoryRow } from "../lib/api/types";

export interface Line extends HistoryRow {
  agent: string;
  agentName: string;
}

const DAY_MS = 86_400_000;

export const ACTIVITY = {
  any: "Any activity",
  day: "Last 24 hours",
  week: "Last 7 days",
  month: "Last 30 days",
  newer: "New activity",
  absent: "Not added yet",
} as const;
export const ORDERS = {
  newest: "Newest first",
  oldest: "Oldest first",
  title: "By title",
  folder: "By folder",
} as const;

export interface Sought {
  words: string;
  activity: keyof typeof ACTIVITY;
  order: keyof typeof ORDERS;
}

const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const timeOf = ({ listed }: Line) => Date.parse(listed.updated ?? "");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

export function found(lines: Line[], { words, activity, order }: Sought, now = Date.now()): Line[] {
  const wanted = folded(words).split(/\s+/).filter(Boolean);
  const matches = ({ listed: { title, id, folder, extra_folders }, agentName }: Line) => {
    const text = folded([title, id, folder, ...extra_folders, agentName].join("\n"));
    return wanted.every((word) => text.includes(word));
  };
  const passes = (line: Line) => {
    if (activity === "any") return true;
    if (activity === "newer") return line.newer;
    if (activity === "absent") return !line.session;
    return timeOf(line) >= now - { day: 1, week: 7, month: 30 }[activity] * DAY_MS;
  };
  const byTime = (a: Line, b: Line) => {
    const [x, y] = [timeOf(a), timeOf(b)];
    // Those with no time go last either way.
    if (isNaN(x) || isNaN(y)) return +isNaN(x) - +isNaN(y);
    return order === "oldest" ? x - y : y - x;
  };
  const byText = (a: Line, b: Line) =>
    order === "title" || order === "folder" ? collator.compare(a.listed[order], b.listed[order]) : 0;
  return lines
    .filter((line) => passes(line) && (!wanted.length || matches(line)))
    .sort((a, b) => byText(a, b) || byTime(a, b));
}
