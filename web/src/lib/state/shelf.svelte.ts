// What the page holds of one machine's work, and its way to that machine's daemon.
import { SvelteMap } from "svelte/reactivity";
import type { Client } from "../api/client";
import type { DeckEvent, GetShelf, Project, Session, Task, WorkPlan } from "../api/types";
import { baseOf } from "./host";
import { HeldStandings } from "./standings.svelte";

type Watcher = (event: DeckEvent) => void;

export abstract class Shelf {
  /** Removed ones too, for their archived sessions. */
  readonly projects = new SvelteMap<string, Project>();
  /** The projects that have not been removed. */
  listed = $derived([...this.projects.values()].filter(({ removed }) => !removed));
  /** The latest, the pinned, those at work or in need of the user, and any that were opened or asked for. */
  readonly sessions = new SvelteMap<string, Session>();
  readonly tasks = new SvelteMap<string, Task>();
  readonly plans = new SvelteMap<string, WorkPlan>();
  readonly standings = new HeldStandings();
  /** How many sessions each project has that are not archived, held or not. */
  counts = $state.raw<Record<string, number>>({});
  /** Whether its lists have arrived. */
  loaded = $state(false);
  /** What its addresses begin with. */
  readonly base: string;

  #watchers: Watcher[] = [];

  abstract readonly online: boolean;
  /** Whether words of its conversations may be left where they outlast the page. */
  abstract readonly history: boolean;
  /** The home folder there. */
  abstract readonly home: string | undefined;
  abstract readonly call: Client["call"];

  constructor(readonly host: string) {
    this.base = baseOf(host);
  }

  /** Fetches sessions that may not be held. It fails only with the connection, and the next one fetches again. */
  abstract hold(ids: string[], more?: GetShelf): Promise<void>;

  /** Makes sure of a connection, where there is not always one. */
  reach(): void {}

  /** Hears each event, after it has been taken in, until the returned function is called. */
  listen(watcher: Watcher): () => void {
    this.#watchers.push(watcher);
    return () => (this.#watchers = this.#watchers.filter((other) => other !== watcher));
  }

  taskOf(session: Session): Task | undefined {
    return session.task ? this.tasks.get(session.task) : undefined;
  }

  /** The newest, of a design session. */
  planDraftedIn({ id }: Session): WorkPlan | undefined {
    const own = [...this.plans.values()].filter(({ design }) => design === id);
    return own.sort((a, b) => Date.parse(b.created) - Date.parse(a.created))[0];
  }

  /** The plan that a session does a task of, holds the whole of, or is critiquing. */
  planOf(session: Session): WorkPlan | undefined {
    const { purpose, plan } = session.worktree ?? {};
    if (purpose !== "review") return this.plans.get(plan ?? "");
    return [...this.plans.values()].find(({ critic_session }) => critic_session === session.id);
  }

  take(event: DeckEvent): void {
    if ("standings" in event) this.standings.take(event.standings);
    if (event.type === "project") this.projects.set(event.project.id, event.project);
    else if (event.type === "session") this.sessions.set(event.session.id, event.session);
    else if (event.type === "session_deleted") this.sessions.delete(event.session);
    else if (event.type === "task") this.tasks.set(event.task.id, event.task);
    else if (event.type === "plan") this.plans.set(event.plan.id, event.plan);
    else if (event.type === "plan_deleted") this.plans.delete(event.plan);
  }

  protected tell(event: DeckEvent): void {
    for (const watcher of this.#watchers) watcher(event);
  }
}

export function refill<T extends { id: string }>(map: Map<string, T>, items: T[]): void {
  map.clear();
  for (const item of items) map.set(item.id, item);
}
