// What the library's address asks for.
import type { Filter, Hit } from "../lib/api/types";
import { searchOf } from "../panel/address";

type Status = NonNullable<Filter["status"]>;

export const STATUSES: Record<Status, string> = {
  attention: "Needs attention",
  working: "Working",
  waiting: "Waiting for you",
  idle: "Idle",
  failed: "Failed",
  interrupted: "Interrupted",
  pinned: "Pinned",
  archived: "Archived",
  unarchived: "Not archived",
};

export interface Asked {
  q: string;
  project: string;
  agent: string;
  status: Status | "";
}

export function askedBy(search: string): Asked {
  const query = new URLSearchParams(search);
  const part = (name: string) => query.get(name) ?? "";
  const status = Object.hasOwn(STATUSES, part("status")) ? (part("status") as Status) : "";
  return { q: part("q"), project: part("project"), agent: part("agent"), status };
}

export function addressOf(asked: Asked): string {
  const query = new URLSearchParams(Object.entries(asked).filter(([, value]) => value));
  return query.size ? `/library?${query}` : "/library";
}

export function linkTo(session: string, { entry, parts }: Hit): string {
  const [text = ""] = parts.filter((_, index) => index % 2).sort((a, b) => b.length - a.length);
  return `/sessions/${session}${entry ? searchOf({ sought: { entry, text } }) : ""}`;
}
