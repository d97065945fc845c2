// How the facts of a row are drawn.
import Activity from "@lucide/svelte/icons/activity";
import Check from "@lucide/svelte/icons/check";
import CircleCheck from "@lucide/svelte/icons/circle-check";
import CircleDashed from "@lucide/svelte/icons/circle-dashed";
import CircleDot from "@lucide/svelte/icons/circle-dot";
import GitBranch from "@lucide/svelte/icons/git-branch";
import GitMerge from "@lucide/svelte/icons/git-merge";
import Pull from "@lucide/svelte/icons/git-pull-request";
import PullClosed from "@lucide/svelte/icons/git-pull-request-closed";
import PullDraft from "@lucide/svelte/icons/git-pull-request-draft";
import X from "@lucide/svelte/icons/x";
import type { InboxRow } from "../lib/api/types";
import type { Status } from "../lib/status";

export function looksOf({ kind, state }: InboxRow): Status {
  if (kind === "branch") return { label: "Branch", tone: "plain", icon: GitBranch };
  if (kind === "event") return { label: "Event", tone: "plain", icon: Activity };
  if (kind === "issue" && state === "closed") return { label: "Closed issue", tone: "plain", icon: CircleCheck };
  if (kind === "issue") return { label: "Open issue", tone: "good", icon: CircleDot };
  if (state === "draft") return { label: "Draft pull request", tone: "plain", icon: PullDraft };
  if (state === "merged") return { label: "Merged pull request", tone: "plain", icon: GitMerge };
  if (state === "closed") return { label: "Closed pull request", tone: "bad", icon: PullClosed };
  return { label: "Open pull request", tone: "good", icon: Pull };
}

export const CHECKS = {
  passed: { label: "Checks passed", tone: "good", icon: Check },
  failed: { label: "Checks failed", tone: "bad", icon: X },
  pending: { label: "Checks pending", tone: "warn", icon: CircleDashed },
} satisfies Record<string, Status>;

export const NEEDS = {
  review_requested: { label: "Your review", tone: "warn" },
  assigned: { label: "Assigned to you", tone: "warn" },
  checks_failed: { label: "Checks failed", tone: "bad" },
  changes_requested: { label: "Changes requested", tone: "bad" },
};

export const REVIEWS = {
  approved: { label: "Approved", tone: "good" },
  changes_requested: { label: "Changes requested", tone: "bad" },
  review_required: { label: "Review required", tone: "plain" },
  commented: { label: "Reviewed", tone: "plain" },
  dismissed: { label: "Review dismissed", tone: "plain" },
};

const nameOf = ({ repository, number }: InboxRow) => (number === null ? repository : `${repository}#${number}`);
export const personOf = (login: string | null) => login ?? "a deleted user";

/** Where a row is from, and who is behind it. */
export function originOf(row: InboxRow): string {
  const [name, person] = [nameOf(row), personOf(row.author)];
  if (row.kind !== "event") return `${name} · ${person}`;
  return `${person} ${row.note} ${row.number === null ? "in " : ""}${name}`;
}
