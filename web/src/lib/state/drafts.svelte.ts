// What is written and not yet sent, by session. Every tab shares it, and it lasts until the user signs out.
import type { Attachment } from "../api/types";
import { Action } from "./action.svelte";
import { Stored } from "./stored.svelte";

export interface QueueEdit {
  prompt: string;
  text: string;
  /** The reason that the queue gives for the hold that this edit put on it. Empty if it put none. */
  hold: string;
}

interface Content {
  text: string;
  attachments: Attachment[];
  /** What the user had written before they recalled an earlier prompt. */
  aside: string;
  edit: QueueEdit | null;
}

const EMPTY: Content = { text: "", attachments: [], aside: "", edit: null };

export class Draft {
  /** The names of the files that are on their way to the daemon. */
  arriving = $state.raw<string[]>([]);
  /** It outlives the screen, so that leaving and coming back cannot send a prompt twice. */
  readonly sending = new Action();

  readonly #stored: Stored<Content>;

  constructor(readonly session: string) {
    this.#stored = new Stored(`private.draft.${session}`, EMPTY);
  }

  get content(): Content {
    return this.#stored.value;
  }

  /** Whether the browser refused to store it. */
  get unsaved(): boolean {
    return this.#stored.unsaved;
  }

  update(changes: Partial<Content>): void {
    const next = { ...this.content, ...changes };
    if (next.text || next.attachments.length || next.aside || next.edit) this.#stored.value = next;
    else this.#stored.clear();
  }

  /** Takes out what the daemon has accepted. Whatever was added meanwhile is the start of the next prompt. */
  delivered(sent: Pick<Content, "text" | "attachments">): void {
    const { text, attachments, aside } = this.content;
    const rest = text.startsWith(sent.text) ? text.slice(sent.text.length) : text;
    this.update({
      text: [aside, rest].filter(Boolean).join("\n"),
      attachments: attachments.filter(({ id }) => !sent.attachments.some((other) => other.id === id)),
      aside: "",
    });
  }
}

const drafts: Record<string, Draft> = {};

export function draftOf(session: string): Draft {
  return (drafts[session] ??= new Draft(session));
}
