// How the state and the time of a run, a job or a step are drawn.
import CircleMinus from "@lucide/svelte/icons/circle-minus";
import Clock from "@lucide/svelte/icons/clock";
import type { RunProgress } from "../lib/api/types";
import { MARKS, type Status } from "../lib/status";
import { duration } from "../lib/text/format";
import { STATUSES } from "./place";

const WORDS: Record<RunProgress["state"], string> = {
  ...STATUSES,
  requested: "Requested",
  startup_failure: "Could not start",
  neutral: "Neutral",
  stale: "Stale",
  unknown: "Unknown",
};
const LOOKS: Record<RunProgress["tone"], Omit<Status, "label">> = {
  passed: MARKS.done,
  failed: MARKS.failed,
  running: MARKS.running,
  waiting: { tone: "warn", icon: Clock },
  quiet: { tone: "plain", icon: CircleMinus },
};

export function statusOf({ state, tone }: RunProgress): Status {
  return { ...(state === "cancelled" ? MARKS.cancelled : LOOKS[tone]), label: WORDS[state] };
}

/** GitHub's times are whole seconds. */
export function between(from: string | null, to: string | null): string {
  if (!from || !to) return "";
  return duration(Math.max(0, Math.round((Date.parse(to) - Date.parse(from)) / 1000))).replace(".0s", "s");
}

export const took = ({ started, ended }: RunProgress) => between(started, ended);

/** For a row's end: how long it took, or its state where the mark alone does not tell that. */
export function inShort(progress: RunProgress): string {
  return (["success", "failure"].includes(progress.state) && took(progress)) || WORDS[progress.state];
}
