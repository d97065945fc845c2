// Signing in and out, the only parts of the API that travel over plain HTTP.
import { failed } from "./problems";

/** Storage keys that begin with this hold the user's words, and go at sign-out. The others are preferences. */
const PRIVATE = "splashdeck.private.";

let otherTabs: BroadcastChannel | undefined;

export type Access = "signed_in" | "signed_out" | "unreachable";

export async function checkAccess(signal: AbortSignal): Promise<Access> {
  const response = await fetch("/auth", { cache: "no-store", signal }).catch(() => null);
  if (response?.status === 401) return "signed_out";
  return response?.ok ? "signed_in" : "unreachable";
}

export async function signIn(token: string): Promise<void> {
  await post("/login", { token: token.trim() });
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
  forget();
  // Once more at the very end, after whatever saves itself as the page goes.
  addEventListener("pagehide", forget);
  location.replace("/login");
}

function forget(): void {
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) if (key.startsWith(PRIVATE)) storage.removeItem(key);
  }
}

async function post(path: string, fields: Record<string, string>): Promise<void> {
  const request = { method: "POST", body: new URLSearchParams(fields), redirect: "manual" } as const;
  const response = await fetch(path, request).catch(() => {
    throw failed("Splashdeck cannot be reached.", "Start it with `splashdeck web`, or check your tunnel.");
  });
  if (response.status === 401) {
    throw failed("That is not this server's token.", "Copy the whole content of `server.token` and try again.");
  }
  if (!response.ok && response.type !== "opaqueredirect") {
    throw failed(`The server answered with status ${response.status}.`, await response.text());
  }
}

/** Where to go after signing in: `next` if it is a path on this server, and home otherwise. */
export function destination(next: string | null, origin: string): string {
  const url = next?.startsWith("/") ? URL.parse(next, origin) : null;
  return url?.origin === origin ? url.href : `${origin}/`;
}
