// A task as the user has typed it so far, and the command that it stands for.
import { newKey } from "../lib/api/keys";
import type { CreateTask, Fact, Pipeline } from "../lib/api/types";
import { linesOf } from "./lines";

export const BLANK = {
  request: "",
  checks: "",
  hidden: "",
  allowed: "",
  attempts: 1 as number | null,
  judge: "",
  passes: null as number | null,
  minutes: null as number | null,
  tokens: null as number | null,
  cost: null as number | null,
  apply: false,
  /** The least. */
  tier: "trivial" as Pipeline["tier"],
  model: "",
  facts: [] as Fact[],
  /** What was last sent, and under which key. */
  sent: "",
  key: "",
};
export type Draft = typeof BLANK;

export function termsOf(draft: Draft): Omit<CreateTask, "key" | "folder"> {
  const { request, passes, minutes, tokens, cost, apply } = draft;
  const limits = { passes, seconds: minutes === null ? null : minutes * 60, tokens, cost };
  return {
    request,
    checks: linesOf(draft.checks),
    hidden: linesOf(draft.hidden),
    allowed: linesOf(draft.allowed),
    limits,
    apply,
    pipeline: pipelineOf(draft),
  };
}

/** The daemon fills in what is left out. A command given alone is its own statement. */
function pipelineOf({ tier, model, facts }: Draft): Pipeline {
  const stated = facts
    .map(({ statement, command }) => ({ statement: statement.trim() || command.trim(), command: command.trim() }))
    .filter(({ statement }) => statement);
  return { tier, cast: { write: { model: model.trim() } }, facts: stated } as Pipeline;
}

/** The same command keeps its key, so that sending it again makes no double. Any other is a task of its own. */
export function keyed(draft: Draft, command: unknown): Draft {
  const sent = JSON.stringify(command);
  return sent === draft.sent ? draft : { ...draft, sent, key: newKey() };
}
