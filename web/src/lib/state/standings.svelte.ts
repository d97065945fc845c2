// How the core says that each session, task, race and plan stands. It comes with the records, and is taken in with them.
import { SvelteMap } from "svelte/reactivity";
import type { PlanStanding, RaceStanding, SessionStanding, Standings, TaskStanding } from "../api/types";

type Held = { id: string } | undefined;

const IDLE: SessionStanding = { status: "idle", instead: "", resume_lands: false };
const UNCHECKED: TaskStanding = {
  status: "unverified",
  acts: [],
  primary: null,
  obstacle: "",
  instead: "",
  own_checks: null,
  attempt: null,
};
const NO_PLAN: PlanStanding = { status: "ended", acts: [], primary: null, objection: null };
const NO_RACE: RaceStanding = { status: "ended", acts: [] };

export class HeldStandings {
  #sessions = new SvelteMap<string, SessionStanding>();
  #tasks = new SvelteMap<string, TaskStanding>();
  #plans = new SvelteMap<string, PlanStanding>();
  #races = new SvelteMap<string, RaceStanding>();

  session = (session: Held): SessionStanding => this.#sessions.get(session?.id ?? "") ?? IDLE;
  task = (task: Held): TaskStanding => this.#tasks.get(task?.id ?? "") ?? UNCHECKED;
  plan = (plan: Held): PlanStanding => this.#plans.get(plan?.id ?? "") ?? NO_PLAN;
  race = (race: Held): RaceStanding => this.#races.get(race?.id ?? "") ?? NO_RACE;

  take({ sessions, tasks, plans, races }: Standings): void {
    for (const [id, standing] of Object.entries(sessions)) this.#sessions.set(id, standing);
    for (const [id, standing] of Object.entries(tasks)) this.#tasks.set(id, standing);
    for (const [id, standing] of Object.entries(plans)) this.#plans.set(id, standing);
    for (const [id, standing] of Object.entries(races)) this.#races.set(id, standing);
  }
}
