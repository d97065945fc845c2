import { localTime } from "../lib/text/format";

/** The time of day, with the date unless that is today's. */
export function moment(timestamp: string): string {
  const date = new Date(timestamp);
  const time = date.toLocaleTimeString([], { timeStyle: "short" });
  if (date.toDateString() === new Date().toDateString()) return time;
  return `${time} on ${date.toLocaleDateString([], { weekday: "short", month: "short", day: "numeric" })}`;
}

/** As a `datetime-local` field holds it, rounded up to the minute. */
export function fieldTime(milliseconds: number): string {
  return localTime(new Date(Math.ceil(milliseconds / 60_000) * 60_000)).slice(0, 16);
}
