// Each session's latest attempt to reach its agent. It outlives the dialog or screen that began it.
import { Action } from "./action.svelte";
import { deck } from "./deck.svelte";

const attempts = new Map<string, Action>();

export function connecting(id: string): Action {
  const attempt = attempts.get(id) ?? new Action();
  attempts.set(id, attempt);
  return attempt;
}

export function connectAgent(id: string, fresh = false): Promise<void> {
  return connecting(id).run(() => deck.call("sessions/connect", { id, fresh }));
}
