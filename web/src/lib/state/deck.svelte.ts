// The page's copy of the daemon's projects and terminals, and of the sessions, tasks and plans at hand. Events keep it current.
import { Client, type Link } from "../api/client";
import { problemOf } from "../api/problems";
import type { DeckEvent, GetShelf, Problem, Server, Terminal } from "../api/types";
import { HOST } from "./host";
import { interrupted, type Restart } from "./restart";
import { refill, Shelf } from "./shelf.svelte";
import { theme } from "./theme.svelte";

/** Of each project's sessions, so many are held from the start. */
const LATEST = 20;
const NEWEST_PLANS = 50;

class Deck extends Shelf {
  link = $state.raw<Link>({ state: "connecting" });
  online = $derived(this.link.state === "online");
  /** The server as last seen. */
  server = $state.raw<Server | null>(null);
  history = $derived(this.server?.history ?? false);
  home = $derived(this.server?.home);
  /** Why the lists could not be loaded. */
  problem = $state.raw<Problem | null>(null);
  terminals = $state.raw<Terminal[]>([]);
  /** Set when the server turns out to have restarted, until the user dismisses it. */
  restart = $state.raw<Restart | null>(null);

  /** The run of the server from which the lists were loaded. */
  #run: string | null = null;
  /** Sessions that have been interrupted since before that run, which the next restart is not to blame for. */
  #longInterrupted: string[] = [];
  #client = new Client({ link: (link) => this.#linked(link), event: (event) => this.#receive(event) }, this.base);

  check = () => this.#client.check();
  call: Client["call"] = (method, params) => this.#client.call(method, params);

  connect(): void {
    this.#client.connect();
    addEventListener("online", this.check);
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
  }

  hold(ids: string[], more: GetShelf = {}): Promise<void> {
    return this.#shelve({ ids, ...more }).catch(() => {});
  }

  async #shelve(wanted: GetShelf): Promise<void> {
    const { sessions, tasks, counts, plans, standings } = await this.call("library/shelf", wanted);
    this.standings.take(standings);
    // eslint-disable-next-line svelte/prefer-svelte-reactivity
    const gone = new Set(wanted.ids);
    for (const session of sessions) {
      this.sessions.set(session.id, session);
      gone.delete(session.id);
    }
    for (const task of tasks) this.tasks.set(task.id, task);
    // Only a load asks for the newest, and any other may have been deleted while the page was offline.
    if (wanted.plans) refill(this.plans, plans);
    else for (const plan of plans) this.plans.set(plan.id, plan);
    for (const id of gone) this.#receive({ type: "session_deleted", session: id });
    this.counts = counts;
  }

  #forget(id: string): void {
    for (const task of this.tasks.values()) if (task.session === id) this.tasks.delete(task.id);
    this.terminals = this.terminals.filter(({ session }) => session !== id);
    void this.hold([]);
  }

  #linked(link: Link): void {
    this.link = link;
    if (link.state === "signed_out") {
      location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
    } else if (link.state === "online") {
      this.server = link.server;
      if (!this.host) theme.suggest(link.server.theme);
      void this.#load(link.server.run);
    }
  }

  async #load(run: string): Promise<void> {
    const terminals = this.terminals.filter(({ exit_code }) => exit_code === null).length;
    this.problem = null;
    try {
      // Each list is taken in as it arrives, or it would overwrite the events that follow it.
      await Promise.all([
        this.call("projects/list", {}).then((projects) => refill(this.projects, projects)),
        this.#shelve({ ids: [...this.sessions.keys()], latest: LATEST, plans: NEWEST_PLANS }),
        this.call("terminals/list", {}).then((terminals) => (this.terminals = terminals)),
      ]);
      if (run !== this.#run) {
        const all = interrupted(this.sessions.values(), this.tasks);
        if (this.#run) this.restart = { sessions: all.filter((id) => !this.#longInterrupted.includes(id)), terminals };
        [this.#run, this.#longInterrupted] = [run, all];
      }
      this.loaded = true;
    } catch (error) {
      if (this.online) this.problem = problemOf(error);
    }
  }

  #receive(event: DeckEvent): void {
    if (event.type === "session" && event.session.state === "working") {
      this.#longInterrupted = this.#longInterrupted.filter((id) => id !== event.session.id);
    }
    if (event.type === "session_deleted") this.#forget(event.session);
    if (event.type === "session") {
      const held = this.sessions.get(event.session.id);
      const supersedes = held?.task && held.task !== event.session.task;
      // For its tasks and how they stand, its reviewers, and the counts.
      if (!held || supersedes || !held.archived !== !event.session.archived) void this.hold([event.session.id]);
    }
    this.take(event);
    if (event.type === "terminals") {
      this.terminals = [...this.terminals.filter(({ session }) => session !== event.session), ...event.terminals];
    }
    this.tell(event);
  }
}

/** The machine that this page works on. */
export const deck = new Deck(HOST);
/** The machine that serves the page, and holds the links to the others. */
export const near = HOST ? new Deck("") : deck;
