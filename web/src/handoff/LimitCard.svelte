<!-- @component A session that is stopped at a usage limit, and what is to happen next. -->
<script lang="ts">
  import { problem } from "../lib/api/problems";
  import type { Session } from "../lib/api/types";
  import { Action } from "../lib/state/action.svelte";
  import { deck } from "../lib/state/deck.svelte";
  import ProblemBox from "../ui/ProblemBox.svelte";
  import { moment } from "./times";
  import Ways from "./Ways.svelte";

  let { session }: { session: Session } = $props();
  const action = new Action();
  const { limit } = $derived(session);
  const next = $derived.by(() => {
    const queue = limit?.holds_queue ? ", and then with the queue" : "";
    const lands = deck.standings.session(session).resume_lands ? " If its work then passes, it lands." : "";
    if (limit?.resume) return `It goes on by itself at ${moment(limit.resume)}${queue}.${lands}`;
    if (limit?.unpaid) return "Waiting will not help: add credit, or check which key or account it uses.";
    if (!limit?.resets) return "It did not say when that resets.";
    return `It ${Date.parse(limit.resets) > Date.now() ? "resets" : "reset"} at ${moment(limit.resets)}.`;
  });
  // With no reset, the agent's own words say what would help, such as more credit.
  const detail = $derived(limit?.resets ? "" : (session.problem?.detail ?? ""));
  const cause = $derived(limit?.unpaid ? "is out of credit" : "has reached its usage limit");
  const stop = $derived(problem(`${session.agent_name} ${cause}.`, next, detail));
</script>

<section class="stack" aria-label={limit?.unpaid ? "Out of credit" : "Usage limit"}>
  <ProblemBox problem={stop} live={false} tone={limit?.resume ? "busy" : "warn"}>
    <Ways {session} {action} />
  </ProblemBox>
  <ProblemBox problem={action.problem} />
</section>
