// How each kind of item is named and drawn.
import CircleCheck from "@lucide/svelte/icons/circle-check";
import FileLock from "@lucide/svelte/icons/file-lock";
import Hand from "@lucide/svelte/icons/hand";
import QuestionMark from "@lucide/svelte/icons/message-circle-question-mark";
import type { Attention, Session } from "../lib/api/types";
import { BLOCKED, CHECKS_FAILED, FAILED, INTERRUPTED, LIMIT, titleOf, TO_REVIEW, type Status } from "../lib/status";
import { reveal } from "../lib/text/visible";

export const NEEDS: Record<Attention["kind"], Status> = {
  permission: { label: "Asks for permission", tone: "warn", icon: Hand },
  question: { label: "Has a question", tone: "warn", icon: QuestionMark },
  untrusted: { label: "Setup is not trusted", tone: "warn", icon: FileLock },
  setup: { ...FAILED, label: "Setup failed" },
  limit: LIMIT,
  failed: FAILED,
  blocked: BLOCKED,
  checks: CHECKS_FAILED,
  interrupted: INTERRUPTED,
  finished: { label: "Finished", tone: "good", icon: CircleCheck },
  plan: TO_REVIEW,
  pull: { ...FAILED, label: "Pull request" },
};

/** A notification's words. The system may keep them, so without `history` they tell nothing of the conversation. */
export function noticeOf(
  session: Pick<Session, "title" | "agent_name">,
  item: Pick<Attention, "kind" | "text">,
  history: boolean,
  host = "",
): { title: string; body: string } {
  const what = `${host && `${host} · `}${session.agent_name} · ${NEEDS[item.kind].label}`;
  if (!history) return { title: "Splashdeck", body: plain(what) };
  return { title: plain(titleOf(session)), body: plain(`${what}: ${item.text}`) };
}

function plain(text: string): string {
  return reveal(text.replace(/\s+/g, " "))
    .map((part, index) => (index % 2 ? "\ufffd" : part))
    .join("");
}
