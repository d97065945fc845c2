// The sessions that need the user. The core decides which do, and why.
import type { Attention, Session } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Stored } from "../lib/state/stored.svelte";

export type Needy = Session & { attention: Attention };

class Queue {
  sessions = $derived([...deck.sessions.values()].filter((session): session is Needy => session.attention !== null));
  /** How this browser tells of a new item. */
  readonly notify = new Stored("notify", false);
  readonly sound = new Stored("sound", false);
}

export const queue = new Queue();
