// Which rows a view lists, and in which order.
import type { FeedCursor, InboxRow, InboxView } from "../lib/api/types";
import { holdsWords } from "./scope";

export type Feed = FeedCursor["feed"];

export const FEEDS: Record<InboxView["tab"], Feed[]> = {
  all: ["issues", "pulls"],
  issues: ["issues"],
  pulls: ["pulls"],
  branches: ["branches"],
  activity: ["activity"],
};
const FEED_OF = { issue: "issues", pull: "pulls", branch: "branches", event: "activity" } as const;

export const feedOf = (row: InboxRow): Feed => FEED_OF[row.kind];
export const hasItems = (tab: InboxView["tab"]) => tab !== "branches" && tab !== "activity";

export const SHOWN: Record<InboxView["show"], (row: InboxRow) => boolean> = {
  all: ({ mark }) => !mark.snoozed,
  needs_me: ({ mark, needs }) => !mark.snoozed && needs.length > 0,
  unread: ({ mark }) => !mark.snoozed && mark.unread,
  snoozed: ({ mark }) => mark.snoozed,
};

/** Each key press looks through every row. */
const words = new WeakMap<InboxRow, string>();

function wordsOf(row: InboxRow): string {
  const { title, repository, number, author, note, branch, labels, assignees } = row;
  const people = [author, ...assignees].map((login) => login && `@${login}`);
  const name = number === null ? repository : `${repository}#${number}`;
  const all = [title, name, note, branch, ...people, ...labels.map((label) => label.name)].join(" ");
  words.set(row, all);
  return all;
}

export function withWords(rows: InboxRow[], query: string): InboxRow[] {
  const holds = holdsWords(query);
  return query.trim() ? rows.filter((row) => holds(words.get(row) ?? wordsOf(row))) : rows;
}

export function newestFirst(rows: InboxRow[]): InboxRow[] {
  return rows
    .map((row) => ({ row, at: Date.parse(row.updated) }))
    .sort((a, b) => b.at - a.at || (a.row.key < b.row.key ? -1 : 1))
    .map(({ row }) => row);
}

/**
 * `wanted`, without moving what the reader has `seen`: those rows keep their order, and what belongs among them is
 * left out until the reader asks for it. A row that is no longer wanted goes.
 */
export function around(seen: InboxRow[], wanted: InboxRow[]): InboxRow[] {
  const current = new Map(wanted.map((row) => [row.key, row]));
  const kept = seen.flatMap(({ key }) => current.get(key) ?? []);
  if (!kept.length) return wanted;
  const keys = new Set(kept.map(({ key }) => key));
  const below = wanted.findLastIndex(({ key }) => keys.has(key)) + 1;
  return [...kept, ...wanted.slice(below)];
}
