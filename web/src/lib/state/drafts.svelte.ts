// What is written and not yet sent, by session. Every tab shares it, and it lasts until the user signs out.
import type { Attachment } from "../api/types";
import { Action } from "./action.svelte";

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
  content = $state.raw(EMPTY);
  /** Whether the browser refused to store it. */
  unsaved = $state(false);
  /** The names of the files that are on their way to the daemon. */
  arriving = $state.raw<string[]>([]);
  /** It outlives the screen, so that leaving and coming back cannot send a prompt twice. */
  readonly sending = new Action();

  readonly #key: string;

  constructor(readonly session: string) {
    this.#key = `splashdeck.private.draft.${session}`;
    this.#load();
    addEventListener("storage", ({ key }) => (key === this.#key || key === null) && this.#load());
  }

  update(changes: Partial<Content>): void {
    this.content = { ...this.content, ...changes };
    const stored = JSON.stringify(this.content);
    try {
      if (stored === JSON.stringify(EMPTY)) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, stored);
      this.unsaved = false;
    } catch {
      // Too large to store. An older draft must not come back in its place.
      localStorage.removeItem(this.#key);
      this.unsaved = true;
    }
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

  #load(): void {
    this.content = { ...EMPTY, ...JSON.parse(localStorage.getItem(this.#key) ?? "{}") };
  }
}

const drafts: Record<string, Draft> = {};

export function draftOf(session: string): Draft {
  return (drafts[session] ??= new Draft(session));
}
