// Tells the user of one new item: from one tab, once.
import { near } from "../lib/state/deck.svelte";
import { HOST } from "../lib/state/host";
import { Stored } from "../lib/state/stored.svelte";
import { view } from "../lib/state/view.svelte";
import { machines } from "../shell/machines.svelte";
import { outline } from "../shell/outline.svelte";
import { chime } from "./chime";
import { noticeOf } from "./needs";
import { queue, type Needy } from "./queue.svelte";

/** Time for a tab that shows the item to claim it, and for an item that only flickers to go. */
const SETTLE_MS = 700;
const REMEMBERED = 200;

/** For a tab that hears of an item late, when the one that told of it has closed. */
const told = new Stored<string[]>("told", []);

export const keyOf = ({ key, attention }: Needy) => `${key} ${attention.since}`;

/** The returned function takes the alert back. */
export function alertTo(session: Needy): () => void {
  const key = keyOf(session);
  const over = Promise.withResolvers<null>();
  // A tab that may make a sound goes ahead of one that may not.
  const delay = isInView(session) ? 0 : SETTLE_MS * (navigator.userActivation.hasBeenActive ? 1 : 2);

  async function claimed(lock: Lock | null) {
    if (!lock || told.value.includes(key)) return;
    told.value = [...told.value.slice(-REMEMBERED), key];
    const notification = delay && !isInView(session) ? tell(session) : undefined;
    // Storage reaches other tabs only after a moment, so the lock is kept.
    await over.promise;
    notification?.close();
  }

  const timer = setTimeout(() => navigator.locks.request(`splashdeck ${key}`, { ifAvailable: true }, claimed), delay);
  return () => {
    clearTimeout(timer);
    over.resolve(null);
  };
}

function isInView({ id, on }: Needy): boolean {
  const current = on.host === HOST && outline.current?.id === id;
  return !document.hidden && document.hasFocus() && (current || view.route.page === "attention");
}

/** Phones offer notifications only to a service worker, or not at all. */
export function canNotify(): boolean {
  return "Notification" in window && !/Android/.test(navigator.userAgent);
}

function tell(session: Needy): Notification | undefined {
  if (queue.sound.value) chime();
  if (!queue.notify.value || !canNotify() || Notification.permission !== "granted") return undefined;
  const history = session.on.history && near.history;
  const { title, body } = noticeOf(session, session.attention, history, machines.nameOf(session.on));
  const notification = new Notification(title, { body, tag: keyOf(session), silent: true });
  notification.onclick = () => {
    focus();
    view.go(`/sessions/${session.id}`, session.on.base);
    notification.close();
  };
  return notification;
}
