// JSON-RPC over the WebSocket. It reconnects by itself, and never sends a command twice.
import { hostOf } from "../state/host";
import { checkAccess, forbidden, keys } from "./auth";
import { stopOn } from "./hints";
import { DeckError, failed, problemOf } from "./problems";
import {
  MAX_REQUEST_BYTES,
  PROBLEM_CODE,
  VERSION,
  type Commands,
  type DeckEvent,
  type Problem,
  type Server,
} from "./types";
import { Watchdog } from "./watchdog";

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
const HEARTBEAT_SECONDS = 5;
const SILENCE_MS = 13_000;
const CHECK_MS = 2000;

export class Client {
  /** Set once it is open. */
  #socket: WebSocket | null = null;
  /** The present try, from its probe to the end of its socket. Null between tries. */
  #attempt: AbortController | null = null;
  #nextTry: ReturnType<typeof setTimeout> | undefined;
  #watchdog = new Watchdog(() => this.#lost());
  #calls = new Map<number, { resolve(result: unknown): void; reject(error: DeckError): void }>();
  #lastId = 0;
  #delay = FIRST_DELAY_MS;
  #link: Link = { state: "connecting" };

  /** With a `base`, it speaks to a far host through the near daemon. */
  constructor(
    private readonly listener: Listener,
    private readonly base = "",
  ) {}

  connect(): void {
    this.#open(this.#begin());
  }

  close(): void {
    this.#abandon();
  }

  /** Finds out at once whether the connection lives or, if it is lost, whether it can be made again. */
  check(): void {
    if (this.#link.state === "offline") {
      this.#delay = FIRST_DELAY_MS;
      void this.#retry();
    } else if (this.#link.state === "online") {
      this.#watchdog.expect(CHECK_MS);
      this.#askForHeartbeats();
    }
  }

  call<M extends keyof Commands>(method: M, params: Commands[M]["params"]): Promise<Commands[M]["result"]> {
    return new Promise((resolve, reject) => {
      if (!this.#socket) throw failed("Splashdeck is offline, so nothing was sent.");
      const id = ++this.#lastId;
      const frame = JSON.stringify({ jsonrpc: "2.0", id, method, params });
      // The server would answer by closing the socket. No character takes more than three bytes.
      if (frame.length * 3 > MAX_REQUEST_BYTES && new TextEncoder().encode(frame).length > MAX_REQUEST_BYTES) {
        const message = `That is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB, so it was not sent.`;
        throw failed(message, "Put it in a file in the session's folder, and name that.");
      }
      this.#calls.set(id, { resolve, reject });
      this.#socket.send(frame);
    });
  }

  #begin(): AbortSignal {
    this.#abandon();
    this.#attempt = new AbortController();
    this.#watchdog.expect(SILENCE_MS);
    return this.#attempt.signal;
  }

  #abandon(): void {
    clearTimeout(this.#nextTry);
    this.#watchdog.rest();
    this.#attempt?.abort();
    this.#attempt = this.#socket = null;
    const hint = "The command may have been carried out. It will not be sent again by itself.";
    for (const call of this.#calls.values()) call.reject(failed("The connection to Splashdeck was lost.", hint));
    this.#calls.clear();
  }

  #open(attempt: AbortSignal): void {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${this.base}/api`, [
      "splashdeck",
      ...keys(),
    ]);
    let parts = "";
    socket.onopen = () => void this.#greet(socket);
    socket.onclose = () => this.#lost();
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      this.#watchdog.expect(SILENCE_MS);
      // A long message comes in parts: see `KeepBeating`.
      if (data[0] === "+") return void (parts += data.slice(1));
      const whole = data[0] === "." ? parts + data.slice(1) : data;
      parts = "";
      this.#receive(JSON.parse(whole));
    };
    attempt.addEventListener("abort", () => {
      socket.onopen = socket.onclose = socket.onmessage = null;
      socket.close();
    });
  }

  async #greet(socket: WebSocket): Promise<void> {
    this.#socket = socket;
    try {
      const server = await this.call("hello", { version: VERSION });
      this.#delay = FIRST_DELAY_MS;
      this.#askForHeartbeats();
      this.#tell({ state: "online", server });
    } catch (error) {
      if (this.#socket !== socket) return;
      const problem = problemOf(error);
      // A daemon that is on its way out says so, and its successor is worth waiting for. So is a far host's link.
      if (problem.kind === "blocked" || this.base) return this.#lost();
      this.#abandon();
      this.#tell({ state: "refused", problem });
    }
  }

  #askForHeartbeats(): void {
    // Any answer is a sign of life, and the lack of one is the watchdog's business.
    this.call("daemon/heartbeat", { seconds: HEARTBEAT_SECONDS }).catch(() => {});
  }

  #receive({ id, method, params, result, error }: Frame): void {
    if (method === "event" && params) return params.type === "heartbeat" ? undefined : this.listener.event(params);
    if (id === undefined) return;
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (!error) call?.resolve(result);
    else if (error.code !== PROBLEM_CODE || !error.data) call?.reject(failed(error.message));
    else call?.reject(new DeckError({ ...error.data, hint: stopOn(error.data.hint, hostOf(this.base)) }));
  }

  #lost(): void {
    this.#abandon();
    if (this.#link.state !== "offline") this.#tell({ state: "offline" });
    this.#nextTry = setTimeout(() => this.#retry(), this.#delay);
    this.#delay = Math.min(this.#delay * 2, LONGEST_DELAY_MS);
  }

  // A browser does not say why a WebSocket failed, so HTTP tells signed out from offline.
  async #retry(): Promise<void> {
    const attempt = this.#begin();
    const access = await checkAccess(attempt);
    if (attempt.aborted) return;
    if (access === "signed_in") return this.#open(attempt);
    if (access === "unreachable") return this.#lost();
    this.#abandon();
    this.#tell(access === "forbidden" ? { state: "refused", problem: forbidden().problem } : { state: "signed_out" });
  }

  #tell(link: Link): void {
    this.listener.link((this.#link = link));
  }
}
