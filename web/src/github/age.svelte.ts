import { createSubscriber } from "svelte/reactivity";
import { when } from "../lib/text/format";

const TICK_MS = 30_000;

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, TICK_MS);
  return () => clearInterval(timer);
});

/** The time, for what is drawn again as it passes. */
export function now(): number {
  subscribe();
  return Date.now();
}

/** How long ago, and from a month on the date. */
export function ago(timestamp: string): string {
  const minutes = Math.floor((now() - Date.parse(timestamp)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 30 * 24 * 60 ? `${Math.floor(minutes / 24 / 60)}d ago` : when(timestamp);
}
