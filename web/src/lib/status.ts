// How each state that the core reports is named and drawn.
import type { Component } from "svelte";
import Ban from "@lucide/svelte/icons/ban";
import CircleAlert from "@lucide/svelte/icons/circle-exclamation-point";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import CirclePause from "@lucide/svelte/icons/circle-pause";
import CircleX from "@lucide/svelte/icons/circle-x";
import ClipboardList from "@lucide/svelte/icons/clipboard-list";
import GitMerge from "@lucide/svelte/icons/git-merge";
import Hand from "@lucide/svelte/icons/hand";
import LoaderCircle from "@lucide/svelte/icons/loader-circle";
import ShieldAlert from "@lucide/svelte/icons/shield-exclamation-point";
import ShieldCheck from "@lucide/svelte/icons/shield-check";
import ShieldX from "@lucide/svelte/icons/shield-x";
import type { ItemName, Session, Task, TurnEnd, WorkPlan } from "./api/types";

export type Tone = "plain" | "busy" | "good" | "warn" | "bad";

export interface Status {
  label: string;
  tone: Tone;
  icon: Component<{ class?: string }>;
}

export const busy = (label: string): Status => ({ label, tone: "busy", icon: LoaderCircle });
export const FAILED: Status = { label: "Failed", tone: "bad", icon: CircleX };
export const INTERRUPTED: Status = { label: "Interrupted", tone: "warn", icon: CirclePause };
export const BLOCKED: Status = { label: "Blocked", tone: "warn", icon: Ban };
export const CHECKS_FAILED: Status = { label: "Checks failed", tone: "bad", icon: ShieldX };
export const LIMIT: Status = { ...INTERRUPTED, label: "Usage limit" };
export const STOPPED: Status = { label: "Stopped", tone: "plain", icon: Ban };

export const SESSION_STATES: Record<Session["state"], Status | null> = {
  idle: null,
  starting: busy("Starting"),
  working: busy("Working"),
  stopping: busy("Stopping"),
  waiting: { label: "Waiting for you", tone: "warn", icon: Hand },
  failed: FAILED,
  interrupted: INTERRUPTED,
};

export const OUTCOMES: Record<TurnEnd["outcome"], Status | null> = {
  completed: null,
  empty: { label: "No output", tone: "warn", icon: CircleAlert },
  failed: FAILED,
  cancelled: STOPPED,
  interrupted: INTERRUPTED,
};

export const VERDICTS: Record<Task["verdict"], Status> = {
  passed: { label: "Passed", tone: "good", icon: ShieldCheck },
  failed: CHECKS_FAILED,
  suspect: { label: "Suspect", tone: "warn", icon: ShieldAlert },
  unverified: { label: "Unverified", tone: "plain", icon: CircleDashed },
};

const TASK_STATES: Record<Task["state"], Status | null> = {
  finished: null,
  queued: { label: "Queued", tone: "plain", icon: CircleDashed },
  gave_up: { ...FAILED, label: "Gave up" },
  working: busy("Working"),
  verifying: busy("Verifying"),
  applied: { label: "Landed", tone: "good", icon: GitMerge },
  failed: FAILED,
  blocked: BLOCKED,
  cancelled: STOPPED,
  interrupted: INTERRUPTED,
};

export function taskStatus(task: Pick<Task, "state" | "verdict"> & Partial<Pick<Task, "queued">>): Status {
  if (task.queued) return busy(task.queued.stage === "undoing" ? "Undoing" : "Landing");
  return TASK_STATES[task.state] ?? VERDICTS[task.verdict];
}

export const TO_REVIEW: Status = { label: "Plan to review", tone: "warn", icon: ClipboardList };

const PLAN_STATES: Record<WorkPlan["state"], Status | null> = {
  drafting: busy("Drafting"),
  critiquing: busy("Critiquing"),
  review: TO_REVIEW,
  running: busy("Running"),
  verifying: busy("Verifying"),
  finished: null,
  cancelled: STOPPED,
  interrupted: INTERRUPTED,
};

/** `whole` is the task that has the plan's id. */
export function planStatus(plan: WorkPlan, whole: Task | undefined): Status {
  if (plan.successor && whole) return taskStatus(whole);
  return PLAN_STATES[plan.state] ?? (whole ? taskStatus(whole) : { ...STOPPED, label: "Finished", icon: CircleDashed });
}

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

/** The one thing most worth knowing about a session, if there is any. */
export function sessionStatus(session: Session, task: Task | undefined): Status | null {
  if (session.lent) return { ...INTERRUPTED, label: "In a terminal", tone: "plain" };
  if (session.limit && !isRunning(task)) {
    if (session.limit.resume) return { ...LIMIT, label: "Will resume", tone: "plain" };
    return session.limit.unpaid ? { ...LIMIT, label: "Out of credit" } : LIMIT;
  }
  // A turn that went wrong shows in the state, until the session is reconnected.
  const turn = session.outcome === "cancelled" ? STOPPED : null;
  const state = SESSION_STATES[session.state];
  if (state || !task) return state ?? turn;
  const settled = (task.landing ?? task.verification)?.at;
  const turnIsNewer = settled !== undefined && !isRunning(task) && Date.parse(session.updated) > Date.parse(settled);
  return turnIsNewer && (turn || task.landing) ? turn : taskStatus(task);
}

export function isRunning(task: Task | undefined): boolean {
  return task?.state === "queued" || task?.state === "working" || task?.state === "verifying";
}

export function isBusy(session: Session): boolean {
  return ["starting", "working", "waiting", "stopping"].includes(session.state);
}

export function titleOf(session: Pick<Session, "title">): string {
  return session.title || "New session";
}

export const itemLabel = ({ repository, number }: ItemName): string => `${repository}#${number}`;
