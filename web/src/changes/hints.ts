import type { Problem } from "../lib/api/types";

const BUTTONS: Record<string, string> = {
  verify: "press Verify",
  apply: "press Apply anyway",
  cancel: "stop it",
  explain: "open the task's story",
  status: "look at its verdict",
};

/** The core ends a hint with a command for the terminal. Here a button does the same. */
export function withButtons(problem: Problem | null): Problem | null {
  const hint = problem?.hint.replace(/([Rr])un: splashdeck (\w+) [^\n]*$/, (whole, initial: string, verb: string) => {
    const words = BUTTONS[verb];
    return words ? `${initial === "R" ? words.charAt(0).toUpperCase() + words.slice(1) : words}.` : whole;
  });
  return problem && { ...problem, hint: hint ?? "" };
}
