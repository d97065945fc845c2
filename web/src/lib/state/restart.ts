// What a restart of the server took from the user.
import type { Session, Task } from "../api/types";

export interface Restart {
  /** The ids of the sessions whose turn or task it cut off. */
  sessions: string[];
  terminals: number;
}

export function interrupted(sessions: Iterable<Session>, tasks: Map<string, Task>): string[] {
  return [...sessions]
    .filter(({ state, task }) => state === "interrupted" || tasks.get(task ?? "")?.state === "interrupted")
    .map(({ id }) => id);
}
