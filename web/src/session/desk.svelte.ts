// What the parts of one session's screen share. They are mounted only once the session has loaded.
import { createContext } from "svelte";
import type { Controls, Session, Task } from "../lib/api/types";
import { Conversation } from "../lib/state/conversation.svelte";
import { deck } from "../lib/state/deck.svelte";
import type { Transcript } from "../lib/state/transcript";

export type Scope = "turn" | "uncommitted" | "branch";

export class Desk {
  readonly conversation = new Conversation();
  /** What the diffs are measured from. */
  scope = $state<Scope>("branch");

  /** Scrolls the transcript to its end, and keeps it there. The transcript sets this. */
  followOutput = (): void => {};
  /** Adds to the draft, and moves the focus there. The composer sets this. */
  compose: (text: string) => void = () => {};

  constructor(private readonly taskId?: string) {}

  get session(): Session {
    return deck.sessions.get(this.conversation.id) as Session;
  }

  get controls(): Controls {
    return this.conversation.controls as Controls;
  }

  get transcript(): Transcript {
    return this.conversation.transcript as Transcript;
  }

  get task(): Task | undefined {
    return deck.tasks.get(this.taskId ?? this.session.task ?? "");
  }

  /** Whether the address names the task, so that it is not just the session's latest. */
  get pinned(): boolean {
    return this.taskId !== undefined;
  }

  /** Changes whenever the session's files may have. */
  get revision(): number {
    return this.conversation.revision;
  }

  /** `path` is absolute, or relative to the session's folder. */
  openFile: (path: string, line?: number) => void = () => {};

  /** `path` is as a `FileDiff` of the session's changes has it. */
  openDiff: (path: string) => void = () => {};
}

export const [useDesk, setDesk] = createContext<Desk>();
