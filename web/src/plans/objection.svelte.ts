import type { Problem, WorkPlan } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Latest } from "../lib/state/latest.svelte";

/** Why a plan that waits for review cannot simply be approved, kept up to date while the component lives. */
export function objectionTo(plan: () => WorkPlan | undefined): Latest<Problem | null> {
  const objection = new Latest<Problem | null>();
  $effect(() => {
    const shown = plan();
    if (shown?.state !== "review") void objection.load(Promise.resolve(null));
    else if (deck.online) void objection.load(deck.call("plans/objection", { id: shown.id }));
  });
  return objection;
}
