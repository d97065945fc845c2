// The sessions that need the user, on any host. The core decides which do, and why.
import type { Attention, Session } from "../lib/api/types";
import type { Shelf } from "../lib/state/shelf.svelte";
import { Stored } from "../lib/state/stored.svelte";
import { machines } from "../shell/machines.svelte";

export type Needy = Session & { attention: Attention; on: Shelf; /** Two hosts may use the same id. */ key: string };

class Queue {
  sessions = $derived(
    machines.outlines.flatMap(({ shelf: on }) =>
      [...on.sessions.values()].flatMap((session): Needy[] =>
        session.attention ? [{ ...session, attention: session.attention, on, key: `${on.host}/${session.id}` }] : [],
      ),
    ),
  );
  /** How this browser tells of a new item. */
  readonly notify = new Stored("notify", false);
  readonly sound = new Stored("sound", false);
}

export const queue = new Queue();
