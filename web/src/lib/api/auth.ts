// Signing in and out, the only parts of the API that travel over plain HTTP.
import { forgetPrivate, PRIVATE } from "../state/stored.svelte";
import { failed } from "./problems";

const KEYS = `${PRIVATE}keys`;
/** One address may lead to several servers in turn, as a tunnel does. */
const MOST_KEYS = 8;

let justGiven: string[] = [];
let otherTabs: BroadcastChannel | undefined;

export type Access = "signed_in" | "signed_out" | "forbidden" | "unreachable";

/** The API needs a key as well as the cookie, which browsers also send to every other port of this host. */
export function keys(): string[] {
  const stored = localStorage.getItem(KEYS)?.match(/[0-9a-f]{64}/g) ?? [];
  return [...new Set([...justGiven, ...stored])].slice(0, MOST_KEYS);
}

/** Moves the key that a sign-in has put in the address into storage. */
export function takeKey(): void {
  const key = /^#key=([0-9a-f]{64})$/.exec(location.hash)?.[1];
  if (!key) return;
  history.replaceState(null, "", location.pathname + location.search);
  justGiven = [key];
  try {
    localStorage.setItem(KEYS, keys().join());
  } catch {
    // The store is full, so the sign-in lasts as long as this page.
  }
}

const headers = () => ({ "splashdeck-keys": keys().join() });

export const forbidden = () =>
  failed(
    `Splashdeck does not answer at ${location.origin}.`,
    "Name it in `allowed_origins` under `[daemon]`, and have your proxy pass on the browser's Host header, with its port.",
  );

export async function checkAccess(signal: AbortSignal): Promise<Access> {
  // Only with a POST does the browser name its origin, as it does for the socket.
  const response = await fetch("/auth", { method: "POST", headers: headers(), signal }).catch(() => null);
  if (response?.status === 401) return "signed_out";
  if (response?.status === 403) return "forbidden";
  return response?.ok ? "signed_in" : "unreachable";
}

export async function signIn(token: string, next: string | null): Promise<void> {
  const key = await post("/login", { token: token.trim() });
  location.replace(Object.assign(new URL(destination(next, location.origin)), { hash: `key=${key}` }));
}

export async function signOut(): Promise<void> {
  await post("/logout", {});
  otherTabs?.postMessage(null);
  leave();
}

/** Other tabs have storage of their own, and a socket that is already open. */
export function followSignOut(): void {
  otherTabs = new BroadcastChannel("splashdeck.sign-out");
  otherTabs.onmessage = leave;
}

function leave(): void {
  forgetPrivate();
  // Once more at the very end, after whatever saves itself as the page goes.
  addEventListener("pagehide", forgetPrivate);
  location.replace("/login");
}

async function post(path: string, fields: Record<string, string>): Promise<string> {
  const request = { method: "POST", body: new URLSearchParams(fields), headers: headers() };
  const response = await fetch(path, request).catch(() => {
    throw failed("Splashdeck cannot be reached.", "Start it with `splashdeck web`, or check your tunnel.");
  });
  if (response.status === 401) {
    throw failed("That is not this server's token.", "Copy the whole content of `server.token` and try again.");
  }
  if (response.status === 403) throw forbidden();
  if (!response.ok) throw failed(`The server answered with status ${response.status}.`, await response.text());
  return response.text();
}

/** Where to go after signing in: `next` if it is a path on this server, and home otherwise. */
export function destination(next: string | null, origin: string): string {
  const url = next?.startsWith("/") ? URL.parse(next, origin) : null;
  return url?.origin === origin ? url.href : `${origin}/`;
}
