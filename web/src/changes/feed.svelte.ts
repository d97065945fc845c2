// The live list of a session's changes. All parts of its screen share one, which runs while any of them is shown.
import { untrack } from "svelte";
import { on } from "svelte/events";
import { problemOf } from "../lib/api/problems";
import type { Changes, FileDiff, Problem, Revert } from "../lib/api/types";
import { offer } from "../lib/keys/offers.svelte";
import { Action } from "../lib/state/action.svelte";
import { deck } from "../lib/state/deck.svelte";
import { Latest } from "../lib/state/latest.svelte";
import { isBusy } from "../lib/status";
import { useDesk, type Desk, type Scope } from "../session/desk.svelte";
import { Comments } from "./comments.svelte";

const QUIET_MS = 250;

interface Answer {
  scope: Scope;
  changes?: Changes;
  problem?: Problem;
}

export class Feed {
  reverts = $state.raw<Revert[]>([]);
  readonly reverting = new Action();
  readonly comments: Comments;

  #answers = new Latest<Answer | null>();
  #occasion = "";
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly desk: Desk) {
    this.comments = new Comments(desk.session.id);
  }

  /** Never that of another scope, in which a revert would mean something else. */
  get #answer(): Answer | undefined {
    const { value } = this.#answers;
    return value?.scope === this.desk.scope ? value : undefined;
  }

  get changes(): Changes | undefined {
    return this.#answer?.changes;
  }

  get problem(): Problem | null {
    return this.#answer?.problem ?? null;
  }

  get loading(): boolean {
    return this.#answers.loading;
  }

  get id(): string {
    return this.desk.session.id;
  }

  /** Why no file can be reverted just now, if so. */
  get hindrance(): string | undefined {
    if (!deck.online) return "Not connected";
    return isBusy(this.desk.session) ? "Files can be reverted once the agent's turn is over" : undefined;
  }

  get canSend(): boolean {
    return deck.online && this.comments.written.length > 0 && !this.comments.sending.busy;
  }

  send = async (): Promise<void> => {
    await this.comments.send();
    if (!this.comments.sending.problem) this.desk.followOutput();
  };

  /** `changes` are those that the user has seen. */
  revert({ base, tree }: Changes, { path, old_path }: FileDiff): Promise<void> {
    return this.#alter(() => deck.call("work/revert", { id: this.desk.session.id, base, tree, path, old_path }));
  }

  undo(revert: Revert): Promise<void> {
    return this.#alter(() => deck.call("work/undo_revert", { id: this.desk.session.id, revert: revert.id }));
  }

  /** One refresh serves a whole burst, and a steady stream of changes cannot put it off. */
  notice(occasion: string): void {
    if (occasion === this.#occasion) return;
    this.#occasion = occasion;
    if (this.changes) this.#timer ??= setTimeout(this.refresh, QUIET_MS);
    else void this.refresh();
  }

  refresh = async (): Promise<void> => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (deck.online) await this.#answers.follow(() => this.#ask());
  };

  async #ask(): Promise<Answer | null> {
    const { scope, session } = this.desk;
    try {
      const [changes, reverts] = await Promise.all([
        deck.call("work/changes", { id: this.id, scope, patches: false }),
        deck.call("work/reverts", { id: session.id }),
        this.comments.locate(),
      ]);
      this.reverts = reverts;
      return { scope, changes };
    } catch (error) {
      // A lost connection has a banner of its own, and the last list is still worth reading.
      return deck.online ? { scope, problem: problemOf(error) } : this.#answers.value;
    }
  }

  #alter(command: () => Promise<unknown>): Promise<void> {
    return this.reverting.run(() => command().finally(this.refresh));
  }
}

const feeds = new WeakMap<Desk, Feed>();

/** Called while a component is set up. */
export function useChanges(): Feed {
  const desk = useDesk();
  const feed = feeds.get(desk) ?? new Feed(desk);
  feeds.set(desk, feed);
  $effect(() => {
    const { revision, scope, task, session } = desk;
    // Verifying may merge, and landing moves the base.
    const occasion = JSON.stringify([revision, scope, deck.online, task?.state, session.base, session.last_turn]);
    untrack(() => feed.notice(occasion));
  });
  $effect(() => on(window, "focus", () => feed.notice(String(Date.now()))));
  offer("comments.send", feed.send, () => feed.canSend);
  return feed;
}
