// The page's copy of the daemon's projects, sessions, tasks and terminals, kept current by events.
import { SvelteMap } from "svelte/reactivity";
import { followSignOut } from "../api/auth";
import { Client, type Link } from "../api/client";
import { problemOf } from "../api/problems";
import type { DeckEvent, Problem, Project, Server, Session, Task, Terminal } from "../api/types";
import { interrupted, type Restart } from "./restart";
import { theme } from "./theme.svelte";

type Watcher = (event: DeckEvent) => void;

class Deck {
  link = $state.raw<Link>({ state: "connecting" });
  online = $derived(this.link.state === "online");
  /** The server as last seen. */
  server = $state.raw<Server | null>(null);
  loaded = $state(false);
  /** Why the lists could not be loaded. */
  problem = $state.raw<Problem | null>(null);
  readonly projects = new SvelteMap<string, Project>();
  readonly sessions = new SvelteMap<string, Session>();
  readonly tasks = new SvelteMap<string, Task>();
  terminals = $state.raw<Terminal[]>([]);
  /** Set when the server turns out to have restarted, until the user dismisses it. */
  restart = $state.raw<Restart | null>(null);

  /** The run of the server from which the lists were loaded. */
  #run: string | null = null;
  /** Sessions that have been interrupted since before that run, which the next restart is not to blame for. */
  #longInterrupted: string[] = [];
  #watchers: Watcher[] = [];
  #client = new Client({ link: (link) => this.#linked(link), event: (event) => this.#receive(event) });

  check = () => this.#client.check();
  call: Client["call"] = (method, params) => this.#client.call(method, params);

  connect(): void {
    this.#client.connect();
    followSignOut();
    addEventListener("online", this.check);
    document.addEventListener("visibilitychange", () => document.hidden || this.check());
  }

  /** Hears the events that the deck does not hold itself, until the returned function is called. */
  listen(watcher: Watcher): () => void {
    this.#watchers.push(watcher);
    return () => (this.#watchers = this.#watchers.filter((other) => other !== watcher));
  }

  taskOf(session: Session): Task | undefined {
    return session.task ? this.tasks.get(session.task) : undefined;
  }

  #linked(link: Link): void {
    this.link = link;
    if (link.state === "signed_out") {
      location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
    } else if (link.state === "online") {
      this.server = link.server;
      theme.suggest(link.server.theme);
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
        this.call("sessions/list", {}).then((sessions) => refill(this.sessions, sessions)),
        this.call("tasks/list", {}).then((tasks) => refill(this.tasks, tasks)),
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
    if (event.type === "project") this.projects.set(event.project.id, event.project);
    else if (event.type === "session") this.sessions.set(event.session.id, event.session);
    else if (event.type === "task") this.tasks.set(event.task.id, event.task);
    else if (event.type === "terminals") {
      this.terminals = [...this.terminals.filter(({ session }) => session !== event.session), ...event.terminals];
    } else for (const watcher of this.#watchers) watcher(event);
  }
}

function refill<T extends { id: string }>(map: Map<string, T>, items: T[]): void {
  map.clear();
  for (const item of items) map.set(item.id, item);
}

export const deck = new Deck();
