// How the core's statuses are drawn, and what sessions and plans are called.
import type { Component } from "svelte";
import Archive from "@lucide/svelte/icons/archive";
import Ban from "@lucide/svelte/icons/ban";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import CirclePause from "@lucide/svelte/icons/circle-pause";
import CircleSlash from "@lucide/svelte/icons/circle-slash";
import CircleX from "@lucide/svelte/icons/circle-x";
import ClipboardList from "@lucide/svelte/icons/clipboard-list";
import FileLock from "@lucide/svelte/icons/file-lock";
import GitMerge from "@lucide/svelte/icons/git-merge";
import Hand from "@lucide/svelte/icons/hand";
import LoaderCircle from "@lucide/svelte/icons/loader-circle";
import QuestionMark from "@lucide/svelte/icons/message-circle-question-mark";
import ShieldAlert from "@lucide/svelte/icons/shield-exclamation-point";
import ShieldCheck from "@lucide/svelte/icons/shield-check";
import ShieldX from "@lucide/svelte/icons/shield-x";
import { BUSY_STATES, LOOKS, RUNNING_STATES } from "./api/types";
import type { ItemName, Session, Task, TurnEnd, WorkPlan } from "./api/types";

export type StatusId = keyof typeof LOOKS;
export type Tone = (typeof LOOKS)[StatusId]["tone"];

export interface Status {
  label: string;
  tone: Tone;
  icon: Component<{ class?: string }>;
}

const OF_TONE = { plain: CircleDashed, busy: LoaderCircle, good: CircleCheck, warn: CirclePause, bad: CircleX };
const ICONS: Partial<Record<StatusId, Status["icon"]>> = {
  cancelled: Ban,
  ended: CircleCheck,
  lent: CirclePause,
  will_resume: CirclePause,
  archived: Archive,
  passed: ShieldCheck,
  applied: GitMerge,
  waiting: Hand,
  permission: Hand,
  question: QuestionMark,
  untrusted: FileLock,
  review: ClipboardList,
  suspect: ShieldAlert,
  skipped: CircleSlash,
  blocked: Ban,
  checks_failed: ShieldX,
};

/** Each status with the core's word and tone, and an icon. */
export const MARKS = Object.fromEntries(
  Object.entries(LOOKS).map(([id, look]) => [id, { ...look, icon: ICONS[id as StatusId] ?? OF_TONE[look.tone] }]),
) as Record<StatusId, Status>;

/** For a list, which leaves an idle session unmarked. */
export const markOf = (id: StatusId = "idle"): Status | null => (id === "idle" ? null : MARKS[id]);

export const OUTCOMES: Record<TurnEnd["outcome"], Status | null> = {
  completed: null,
  empty: { label: "No output", tone: "warn", icon: CircleAlert },
  failed: MARKS.failed,
  cancelled: MARKS.cancelled,
  interrupted: MARKS.interrupted,
};

export function planTitle(plan: WorkPlan): string {
  return plan.revisions.at(-1)?.blueprint.title ?? "New plan";
}

/** Empty until it has been started. */
export function progressOf({ nodes }: WorkPlan): string {
  return nodes.length ? `${nodes.filter(({ state }) => state === "done").length} of ${nodes.length} done` : "";
}

export function isDesign(session: Session): boolean {
  return session.worktree?.purpose === "design";
}

export function isRunning(task: Task | undefined): boolean {
  return RUNNING_STATES.some((state) => state === task?.state);
}

/** A wish to land outlasts an interruption. */
export const resumeLabel = (lands: boolean): string => (lands ? "Resume and land" : "Resume");

export function isBusy(session: Session): boolean {
  return BUSY_STATES.some((state) => state === session.state);
}

export function titleOf(session: Pick<Session, "title">): string {
  return session.title || "New session";
}

export const itemLabel = ({ repository, number }: ItemName): string => `${repository}#${number}`;
