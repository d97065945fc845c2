// The page's copy of the daemon's projects, sessions and tasks, kept current by events.
import { SvelteMap } from "svelte/reactivity";
import { Client, type Link } from "../api/client";
import { problemOf } from "../api/problems";
import type { DeckEvent, Problem, Project, Server, Session, Task } from "../api/types";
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

  #watchers: Watcher[] = [];
  #client = new Client({ link: (link) => this.#linked(link), event: (event) => this.#receive(event) });

  connect = () => this.#client.connect();
  call: Client["call"] = (method, params) => this.#client.call(method, params);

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
      void this.#load();
    }
  }

  async #load(): Promise<void> {
    this.problem = null;
    try {
      // Each list is taken in as it arrives, or it would overwrite the events that follow it.
      await Promise.all([
        this.call("projects/list", {}).then((projects) => refill(this.projects, projects)),
        this.call("sessions/list", {}).then((sessions) => refill(this.sessions, sessions)),
        this.call("tasks/list", {}).then((tasks) => refill(this.tasks, tasks)),
      ]);
      this.loaded = true;
    } catch (error) {
      this.problem = problemOf(error);
    }
  }

  #receive(event: DeckEvent): void {
    if (event.type === "project") this.projects.set(event.project.id, event.project);
    else if (event.type === "session") this.sessions.set(event.session.id, event.session);
    else if (event.type === "task") this.tasks.set(event.task.id, event.task);
    else for (const watcher of this.#watchers) watcher(event);
  }
}

function refill<T extends { id: string }>(map: Map<string, T>, items: T[]): void {
  map.clear();
  for (const item of items) map.set(item.id, item);
}

export const deck = new Deck();
