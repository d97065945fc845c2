// The sessions as the sidebar arranges them, and where this tab stands among them.
import { SvelteMap } from "svelte/reactivity";
import type { Project, Session, WorkPlan } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { HOST, ofHost } from "../lib/state/host";
import type { Route } from "../lib/state/routes";
import type { Shelf } from "../lib/state/shelf.svelte";
import { Stored } from "../lib/state/stored.svelte";
import { view } from "../lib/state/view.svelte";
import { isBusy, isDesign } from "../lib/status";

const AT_FIRST = 8;
const MORE = 50;

const asks = (session: Session) => session.attention?.action === "answer";

/** An address may give only the start of an id. */
const named = <T extends { id: string }>(all: Map<string, T>, start: string) =>
  all.get(start) ?? [...all.values()].find(({ id }) => id.startsWith(start));

export interface Group {
  project: Project;
  folded: boolean;
  sessions: Session[];
  /** How many sessions it has, of which not all are held. */
  total: number;
  /** The pinned, the latest few, and whichever must not be missed. */
  rows: Row[];
  /** How many of its sessions no row stands for. */
  older: number;
}

/** One session, or a plan with those of its sessions that are at hand. */
interface Row {
  id: string;
  plan?: WorkPlan;
  sessions: Session[];
}

const LIVE: WorkPlan["state"][] = ["critiquing", "review", "running", "verifying"];

export class Outline {
  readonly shelf!: Shelf;
  #folded: Stored<string[]>;
  #limits = new SvelteMap<string, number>();

  /** On another host's page, none of this one's work is in view. */
  #route: Route = $derived(this.shelf.host === HOST ? view.route : { page: "unknown" });
  /** Those that are not archived, the latest first. */
  sessions = $derived(
    Array.from(this.shelf.sessions.values(), (session) => ({ session, time: Date.parse(session.updated) }))
      .filter(({ session }) => !session.archived)
      .sort((a, b) => b.time - a.time)
      .map(({ session }) => session),
  );
  waiting = $derived(this.sessions.filter(asks));
  current = $derived.by(() => {
    const route = this.#route;
    if (route.page !== "session" && route.page !== "task") return undefined;
    return route.page === "session"
      ? named(this.shelf.sessions, route.id)
      : this.shelf.sessions.get(named(this.shelf.tasks, route.id)?.session ?? "");
  });
  plan = $derived(
    this.#route.page === "plan" || this.#route.page === "task" ? named(this.shelf.plans, this.#route.id) : undefined,
  );
  project = $derived(
    this.shelf.projects.get(
      (this.#route.page === "home" ? this.#route.project : (this.current ?? this.plan)?.project) ?? "",
    ),
  );
  groups: Group[] = $derived.by(() => {
    const byProject: Record<string, Session[]> = Object.create(null);
    for (const session of this.sessions) (byProject[session.project] ??= []).push(session);
    return this.shelf.listed
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map((project) => this.#group(project, byProject[project.id] ?? []));
  });
  /** As the sidebar lists them. */
  inOrder = $derived(
    this.groups.flatMap((group) => (group.folded ? group.rows.flatMap((row) => row.sessions) : group.sessions)),
  );

  constructor(shelf: Shelf) {
    this.shelf = shelf;
    this.#folded = new Stored<string[]>(ofHost("folded-projects", shelf.host), []);
  }

  fold(project: string, folded: boolean): void {
    this.#folded.value = [...this.#folded.value.filter((id) => id !== project), ...(folded ? [project] : [])];
    this.#limits.delete(project);
  }

  showMore(project: string): void {
    const latest = (this.#limits.get(project) ?? AT_FIRST) + MORE;
    this.#limits.set(project, latest);
    void this.shelf.hold([], { project, latest: latest + MORE });
  }

  #group(project: Project, latest: Session[]): Group {
    const pinned = latest.filter((session) => session.pinned);
    const sessions = [...pinned, ...latest.filter((session) => !session.pinned)];
    const total = Math.max(this.shelf.counts[project.id] ?? 0, sessions.length);
    const folded = this.#folded.value.includes(project.id);
    const limit = folded ? 0 : pinned.length + (this.#limits.get(project.id) ?? AT_FIRST);
    const current = this.current?.id;
    const stays = (session: Session) => session.id === current || asks(session) || (!folded && isBusy(session));
    const isLive = (plan?: WorkPlan) => plan && (plan.id === this.plan?.id || (!folded && LIVE.includes(plan.state)));
    const kept = rowsOf(this.shelf, project, sessions).filter(
      (row, index) => index < limit || isLive(row.plan) || row.sessions.some(stays),
    );
    const atHand = (session: Session) => stays(session) || isDesign(session);
    return {
      project,
      folded,
      sessions,
      total,
      rows: kept.map((row) => (row.plan ? { ...row, sessions: row.sessions.filter(atHand) } : row)),
      older: total - kept.flatMap((row) => row.sessions).length,
    };
  }
}

/** A plan stands where its latest session would, or first while it has none. */
function rowsOf(shelf: Shelf, project: Project, sessions: Session[]): Row[] {
  const rows: Record<string, Row> = Object.create(null);
  const order: Row[] = [];
  for (const session of sessions) {
    const found = isDesign(session) ? shelf.planDraftedIn(session) : shelf.planOf(session);
    const plan = !session.pinned && found?.revisions.length ? found : undefined;
    const id = plan ? `plan ${plan.id}` : session.id;
    if (!rows[id]) order.push((rows[id] = { id, plan, sessions: [] }));
    rows[id].sessions.push(session);
  }
  const bare = [...shelf.plans.values()].filter(
    (plan) =>
      plan.project === project.id &&
      LIVE.includes(plan.state) &&
      !rows[`plan ${plan.id}`] &&
      (!plan.design || plan.terms),
  );
  return [...bare.map((plan) => ({ id: `plan ${plan.id}`, plan, sessions: [] })), ...order];
}

export const outline = new Outline(deck);
