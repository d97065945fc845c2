// JSON-RPC over the WebSocket. It reconnects by itself, and never sends a command twice.
import { checkAccess } from "./auth";
import { DeckError, failed, problemOf } from "./problems";
import { PROBLEM_CODE, VERSION, type Commands, type DeckEvent, type Problem, type Server } from "./types";

export type Link =
  | { state: "connecting" | "offline" | "signed_out" }
  | { state: "online"; server: Server }
  | { state: "refused"; problem: Problem };

export interface Listener {
  link(link: Link): void;
  event(event: DeckEvent): void;
}

interface Frame {
  id?: number;
  method?: string;
  params?: DeckEvent;
  result?: unknown;
  error?: { code: number; message: string; data?: Problem };
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;

export class Client {
  #socket: WebSocket | null = null;
  #calls = new Map<number, { resolve(result: unknown): void; reject(error: DeckError): void }>();
  #lastId = 0;
  #delay = FIRST_DELAY_MS;

  constructor(private readonly listener: Listener) {}

  connect(): void {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api`);
    socket.onopen = () => void this.#greet(socket);
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lost();
  }

  call<M extends keyof Commands>(method: M, params: Commands[M]["params"]): Promise<Commands[M]["result"]> {
    return new Promise((resolve, reject) => {
      if (!this.#socket) throw failed("Splashdeck is offline, so nothing was sent.");
      const id = ++this.#lastId;
      this.#calls.set(id, { resolve, reject });
      this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    });
  }

  async #greet(socket: WebSocket): Promise<void> {
    this.#socket = socket;
    try {
      const server = await this.call("hello", { version: VERSION });
      this.#delay = FIRST_DELAY_MS;
      this.listener.link({ state: "online", server });
    } catch (error) {
      if (this.#socket !== socket) return;
      this.#socket = socket.onclose = null;
      socket.close();
      this.listener.link({ state: "refused", problem: problemOf(error) });
    }
  }

  #receive({ id, method, params, result, error }: Frame): void {
    if (method === "event" && params) return this.listener.event(params);
    if (id === undefined) return;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (!error) call?.resolve(result);
    else call?.reject(error.code === PROBLEM_CODE && error.data ? new DeckError(error.data) : failed(error.message));
  }

  #lost(): void {
    this.#socket = null;
    const hint = "The command may have been carried out. It will not be sent again by itself.";
    for (const call of this.#calls.values()) call.reject(failed("The connection to Splashdeck was lost.", hint));
    this.#calls.clear();
    this.listener.link({ state: "offline" });
    this.#retry();
  }

  // A browser does not say why a WebSocket failed, so HTTP tells signed out from offline.
  #retry(): void {
    setTimeout(async () => {
      const access = await checkAccess();
      if (access === "signed_in") this.connect();
      else if (access === "signed_out") this.listener.link({ state: "signed_out" });
      else this.#retry();
    }, this.#delay);
    this.#delay = Math.min(this.#delay * 2, LONGEST_DELAY_MS);
  }
}
