import type { Problem } from "./types";

/** Carries a `Problem` up to whatever shows it. */
export class DeckError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/** One of the page's own, to show. `failed` makes one to throw. */
export function problem(message: string, hint = "", detail = ""): Problem {
  return { kind: "failed", message, hint, detail, remedy: null };
}

export function failed(message: string, hint = ""): DeckError {
  return new DeckError(problem(message, hint));
}

export function problemOf(error: unknown): Problem {
  return error instanceof DeckError ? error.problem : problem(String(error));
}
