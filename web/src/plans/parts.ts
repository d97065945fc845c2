// A plan's tasks as they are drawn: what was planned, with how each stands.
import { OF_NODE, type PlannedTask, type PlanNode, type WorkPlan } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { isRunning, MARKS, type Status } from "../lib/status";

export interface Part extends Pick<PlannedTask, "id" | "title" | "depends_on"> {
  state: PlanNode["state"];
  status: Status;
  /** What it is doing, what it waits for, or how it ended. */
  text: string;
  href: string;
}

export const nameOf = ({ id, title }: PlannedTask): string => title || id;

/** Where the plan describes one of its tasks. */
const addressOf = (plan: string, task: string): string => `/plans/${plan}?plan&${new URLSearchParams({ task })}`;

export function partsOf(plan: WorkPlan): Map<string, Part> {
  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));

  function partOf(planned: PlannedTask): Part {
    const { id, depends_on, prompt } = planned;
    const node = nodes.get(id);
    const state = node?.state ?? "waiting";
    const task = deck.tasks.get(node?.task ?? "");
    const live = state === "running" && isRunning(task) ? task : undefined;
    const status = live ? deck.standings.task(live).status : OF_NODE[state];
    const awaited = state === "waiting" ? depends_on.filter((other) => nodes.get(other)?.state !== "done") : [];
    const page = node?.task ? `/tasks/${node.task}` : addressOf(plan.id, id);
    return {
      id,
      title: nameOf(planned),
      depends_on,
      state,
      status: node ? MARKS[status] : { ...MARKS.pending, label: "Planned" },
      text:
        live?.progress?.text || node?.reason || (awaited.length ? `After ${awaited.join(", ")}` : prompt.slice(0, 200)),
      href: live && status === "waiting" ? `/sessions/${live.session}` : page,
    };
  }

  return new Map(plan.revisions.at(-1)?.blueprint.tasks.map((planned) => [planned.id, partOf(planned)]));
}
