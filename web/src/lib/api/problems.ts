import type { Problem } from "./types";

/** Carries a `Problem` up to whatever shows it. */
export class DeckError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function failed(message: string, hint = ""): DeckError {
  return new DeckError({ kind: "failed", message, hint, detail: "" });
}

export function problemOf(error: unknown): Problem {
  return (error instanceof DeckError ? error : failed(String(error))).problem;
}
