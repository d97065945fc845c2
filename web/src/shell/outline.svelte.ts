// The sessions as the sidebar arranges them, and where this tab stands among them.
import { SvelteMap } from "svelte/reactivity";
import type { Project, Session } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Stored } from "../lib/state/stored.svelte";
import { view } from "../lib/state/view.svelte";
import { isBusy } from "../lib/status";

const AT_FIRST = 8;
const MORE = 50;

const asks = (session: Session) => session.attention?.action === "answer";

export interface Group {
  project: Project;
  folded: boolean;
  sessions: Session[];
  /** How many it has, of which not all are held. */
  total: number;
  /** The pinned, the latest few, and whichever must not be missed. */
  shown: Session[];
}

class Outline {
  #folded = new Stored<string[]>("folded-projects", []);
  #limits = new SvelteMap<string, number>();

  /** Those that are not archived, the latest first. */
  sessions = $derived(
    Array.from(deck.sessions.values(), (session) => ({ session, time: Date.parse(session.updated) }))
      .filter(({ session }) => !session.archived)
      .sort((a, b) => b.time - a.time)
      .map(({ session }) => session),
  );
  waiting = $derived(this.sessions.filter(asks));
  current = $derived.by(() => {
    const { route } = view;
    if (route.page !== "session" && route.page !== "task") return undefined;
    // An address may give only the start of an id.
    const named = <T extends { id: string }>(all: Map<string, T>) =>
      all.get(route.id) ?? [...all.values()].find(({ id }) => id.startsWith(route.id));
    return route.page === "session" ? named(deck.sessions) : deck.sessions.get(named(deck.tasks)?.session ?? "");
  });
  project = $derived(
    deck.projects.get((view.route.page === "home" ? view.route.project : this.current?.project) ?? ""),
  );
  groups: Group[] = $derived.by(() => {
    const byProject: Record<string, Session[]> = {};
    for (const session of this.sessions) (byProject[session.project] ??= []).push(session);
    return deck.listed
      .toSorted((a, b) => a.name.localeCompare(b.name))
      .map((project) => this.#group(project, byProject[project.id] ?? []));
  });

  fold(project: string, folded: boolean): void {
    this.#folded.value = [...this.#folded.value.filter((id) => id !== project), ...(folded ? [project] : [])];
    this.#limits.delete(project);
  }

  showMore(project: string): void {
    const latest = (this.#limits.get(project) ?? AT_FIRST) + MORE;
    this.#limits.set(project, latest);
    void deck.hold([], { project, latest: latest + MORE });
  }

  /** Goes to the session after or before this one, round and round. */
  step(by: 1 | -1, among = this.groups.flatMap((group) => (group.folded ? group.shown : group.sessions))): void {
    const index = among.findIndex(({ id }) => id === this.current?.id);
    const next = among.at(index < 0 ? Math.min(by, 0) : (index + by) % among.length);
    if (next) view.go(`/sessions/${next.id}`);
  }

  #group(project: Project, latest: Session[]): Group {
    const pinned = latest.filter((session) => session.pinned);
    const sessions = [...pinned, ...latest.filter((session) => !session.pinned)];
    const total = Math.max(deck.counts[project.id] ?? 0, sessions.length);
    const folded = this.#folded.value.includes(project.id);
    const limit = folded ? 0 : pinned.length + (this.#limits.get(project.id) ?? AT_FIRST);
    const current = this.current?.id;
    const stays = (session: Session) => session.id === current || asks(session) || (!folded && isBusy(session));
    return {
      project,
      folded,
      sessions,
      total,
      shown: sessions.filter((session, index) => index < limit || stays(session)),
    };
  }
}

export const outline = new Outline();
