import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Client, type Link } from "./client";
import { PROBLEM_CODE, VERSION, type DeckEvent } from "./types";

class Socket {
  static all: Socket[] = [];
  sent: { id: number; method: string; params: unknown }[] = [];
  onopen?: () => void;
  onclose?: (() => void) | null;
  onmessage?: (event: { data: string }) => void;

  constructor() {
    Socket.all.push(this);
  }

  send(text: string) {
    this.sent.push(JSON.parse(text));
  }

  close() {
    this.onclose?.();
  }

  async receive(frame: object) {
    this.onmessage?.({ data: JSON.stringify({ jsonrpc: "2.0", ...frame }) });
    await vi.advanceTimersByTimeAsync(0);
  }
}

const PROBLEM = { kind: "refused", message: "No.", hint: "Try later.", detail: "output" };
const SERVER = { name: "box" };
const HEARTBEAT = { method: "event", params: { type: "heartbeat" } };
let links: Link[];
let events: DeckEvent[];
let client: Client;

const states = () => links.map(({ state }) => state);
const auth = (status: number) => vi.stubGlobal("fetch", async () => new Response(null, { status }));

async function greet(answer: object = { result: SERVER }) {
  const socket = Socket.all.at(-1) as Socket;
  socket.onopen?.();
  await socket.receive({ id: socket.sent[0]?.id, ...answer });
  return socket;
}

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", Socket);
  auth(204);
  [Socket.all, links, events] = [[], [], []];
  client = new Client({ link: (link) => links.push(link), event: (event) => events.push(event) });
  client.connect();
});

afterEach(() => {
  vi.clearAllTimers();
  vi.unstubAllGlobals();
});

test("it says hello first, and is online once that is answered", async () => {
  const socket = await greet();
  expect(socket.sent).toEqual([
    { jsonrpc: "2.0", id: 1, method: "hello", params: { version: VERSION } },
    { jsonrpc: "2.0", id: 2, method: "daemon/heartbeat", params: { seconds: 5 } },
  ]);
  expect(links).toEqual([{ state: "online", server: SERVER }]);
});

test("answers find their calls in any order, between events", async () => {
  const socket = await greet();
  const first = client.call("sessions/diagnostics", { id: "a" });
  const second = client.call("sessions/diagnostics", { id: "b" });
  await socket.receive({ id: 4, result: "of b" });
  await socket.receive({ method: "event", params: { type: "project" } });
  await socket.receive({ id: 3, result: "of a" });
  expect([await first, await second, events]).toEqual(["of a", "of b", [{ type: "project" }]]);
});

test.each([
  [{ code: PROBLEM_CODE, message: "No.", data: PROBLEM }, PROBLEM],
  [
    { code: -32603, message: "Broken" },
    { kind: "failed", message: "Broken", hint: "", detail: "", remedy: null },
  ],
])("an error arrives as a problem", async (error, problem) => {
  const socket = await greet();
  const call = client.call("work/apply", { id: "a" }).catch((error) => error.problem);
  await socket.receive({ id: 3, error });
  expect(await call).toEqual(problem);
});

test("a command cut off or made offline fails, and is never sent again", async () => {
  const socket = await greet();
  const cut = client.call("work/apply", { id: "a" });
  socket.close();
  await expect(cut).rejects.toThrow("was lost");
  await expect(client.call("work/apply", { id: "a" })).rejects.toThrow("nothing was sent");
  await vi.advanceTimersByTimeAsync(250);
  expect((await greet()).sent.map(({ method }) => method)).toEqual(["hello", "daemon/heartbeat"]);
  expect(states()).toEqual(["online", "offline", "online"]);
});

test("it waits longer after each failure, up to five seconds", async () => {
  const socket = await greet();
  const start = Date.now();
  const tries: number[] = [];
  vi.stubGlobal("fetch", async () => {
    tries.push(Date.now() - start);
    throw new TypeError("unreachable");
  });
  socket.close();
  await vi.advanceTimersByTimeAsync(18_000);
  expect(tries).toEqual([250, 750, 1750, 3750, 7750, 12_750, 17_750]);
});

test("it stops trying once it is signed out", async () => {
  const socket = await greet();
  auth(401);
  socket.close();
  await vi.advanceTimersByTimeAsync(60_000);
  expect([states(), Socket.all.length]).toEqual([["online", "offline", "signed_out"], 1]);
});

test("a server of another version is reported and left alone", async () => {
  await greet({ error: { code: PROBLEM_CODE, message: "No.", data: PROBLEM } });
  await vi.advanceTimersByTimeAsync(60_000);
  expect([links, Socket.all.length]).toEqual([[{ state: "refused", problem: PROBLEM }], 1]);
});

test("a daemon that is stopping is tried again", async () => {
  await greet({ error: { code: PROBLEM_CODE, message: "No.", data: { ...PROBLEM, kind: "blocked" } } });
  await vi.advanceTimersByTimeAsync(250);
  await greet();
  expect(states()).toEqual(["offline", "online"]);
});

test("heartbeats keep it online, and fifteen silent seconds do not", async () => {
  const socket = await greet();
  for (let beat = 0; beat < 10; beat++) {
    await vi.advanceTimersByTimeAsync(5000);
    await socket.receive(HEARTBEAT);
  }
  await vi.advanceTimersByTimeAsync(14_999);
  expect(states()).toEqual(["online"]);
  await vi.advanceTimersByTimeAsync(1);
  await socket.receive({ method: "event", params: { type: "project" } });
  expect([states(), events]).toEqual([["online", "offline"], []]);
});

test("a timer that runs before the messages of a frozen tab does not end the connection", async () => {
  const socket = await greet();
  vi.advanceTimersToNextTimer();
  await socket.receive(HEARTBEAT);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(states()).toEqual(["online"]);
});

test("each part of a long message is a sign of life", async () => {
  const socket = await greet();
  const call = client.call("sessions/diagnostics", { id: "a" });
  for (const data of ['+{"id":3,', '+"result":"+lo', '.ng."}']) {
    await vi.advanceTimersByTimeAsync(10_000);
    socket.onmessage?.({ data });
  }
  expect([await call, states()]).toEqual(["+long.", ["online"]]);
});

test("a socket that never opens and a probe that hangs are given up", async () => {
  const probes: AbortSignal[] = [];
  vi.stubGlobal("fetch", (_: string, { signal }: { signal: AbortSignal }) => new Promise(() => probes.push(signal)));
  await vi.advanceTimersByTimeAsync(31_000);
  expect([states(), probes.map(({ aborted }) => aborted)]).toEqual([["offline"], [true, false]]);
});

test("a check finds a dead connection in four seconds, and retries a lost one at once", async () => {
  await greet();
  client.check();
  await vi.advanceTimersByTimeAsync(4000);
  expect(states()).toEqual(["online", "offline"]);
  client.check();
  client.check();
  await vi.advanceTimersByTimeAsync(0);
  await greet();
  await vi.advanceTimersByTimeAsync(10_000);
  expect([states(), Socket.all.length]).toEqual([["online", "offline", "online"], 2]);
});

test("a request past the limit in bytes is refused, and the connection stays", async () => {
  const socket = await greet();
  await expect(client.call("work/apply", { id: "é".repeat(2 ** 23) })).rejects.toThrow("larger than 16 MiB");
  void client.call("work/apply", { id: "e".repeat(2 ** 23) });
  expect([socket.sent.length, states()]).toEqual([3, ["online"]]);
});
