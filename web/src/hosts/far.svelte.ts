// A far host as other pages see it. Its lists come from the near daemon, which checks and bounds them.
import { Client } from "../lib/api/client";
import type { Remote } from "../lib/api/types";
import { refill, Shelf } from "../lib/state/shelf.svelte";
import { Outline } from "../shell/outline.svelte";

export class Far extends Shelf {
  remote: Remote;
  /** Whether it takes commands. It is connected to only once there is something to answer or dismiss. */
  online = $state(false);
  readonly outline = new Outline(this);

  #reached = false;
  #client: Client;

  constructor(remote: Remote) {
    super(remote.name);
    this.remote = $state.raw(remote);
    this.#client = new Client(
      { link: ({ state }) => (this.online = state === "online"), event: (event) => this.tell(event) },
      this.base,
    );
  }

  call: Client["call"] = (method, params) => this.#client.call(method, params);

  get home(): string {
    return this.remote.home;
  }

  get history(): boolean {
    return this.remote.history;
  }

  /** Its own page has the rest. */
  async hold(): Promise<void> {}

  override reach(): void {
    if (!this.#reached) this.#client.connect();
    this.#reached = true;
  }

  update(remote: Remote): void {
    this.remote = remote;
    refill(this.projects, remote.projects);
    refill(this.sessions, remote.sessions);
    this.standings.take(remote.standings);
    this.loaded ||= remote.state === "connected";
    if (remote.state === "connected" && !this.online) this.#client.check();
  }

  close(): void {
    this.#client.close();
  }
}
