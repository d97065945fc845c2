// A session's review comments until they are sent. The browser keeps them, and every keystroke of one.
import type { Comment } from "../lib/api/types";
import { newKey } from "../lib/api/keys";
import { Action } from "../lib/state/action.svelte";
import { deck } from "../lib/state/deck.svelte";
import { Stored } from "../lib/state/stored.svelte";
import type { Anchor } from "./anchors";

export type Where = "diff" | "list";

export class Comments {
  /** The comment whose field is open, and its text before that. */
  editing = $state.raw<{ id: string; where: Where; original: string }>();
  /** How the last ones went, until another is written. */
  sent = $state<"sent" | "queued">();
  /** Whether that field has yet to take the focus. */
  summoned = false;
  readonly sending = new Action();
  readonly note: Stored<string>;

  #stored: Stored<Comment[]>;
  /** By id: where the core last found its lines. */
  #places = $state.raw<Record<string, number | null>>({});

  constructor(private readonly session: string) {
    this.#stored = new Stored<Comment[]>(`private.comments.${session}`, []);
    this.note = new Stored(`private.comments-note.${session}`, "");
  }

  /** With the one that is being written, even if it is still empty. */
  get shown(): Comment[] {
    return this.#stored.value.filter(({ id, text }) => text.trim() || id === this.editing?.id);
  }

  get written(): Comment[] {
    return this.#stored.value.filter(({ text }) => text.trim());
  }

  /** The number that its first line has now. Null if those lines have changed. */
  placeOf(comment: Comment): number | null {
    const place = this.#places[comment.id];
    return place === undefined ? comment.start : place;
  }

  begin(path: string, anchor: Anchor): void {
    const id = newKey();
    this.#save([...this.written, { id, path, ...anchor, text: "" }]);
    this.editing = { id, where: "diff", original: "" };
    this.summoned = true;
    this.sent = undefined;
  }

  edit({ id, text }: Comment, where: Where): void {
    this.editing = { id, where, original: text };
    this.summoned = true;
  }

  /** Puts it on other lines. */
  move(id: string, anchor: Anchor): void {
    this.#places = Object.fromEntries(Object.entries(this.#places).filter(([key]) => key !== id));
    this.summoned = true;
    this.change(id, anchor);
  }

  change(id: string, fields: Partial<Comment>): void {
    this.#save(this.#stored.value.map((comment) => (comment.id === id ? { ...comment, ...fields } : comment)));
  }

  finish(): void {
    this.editing = undefined;
    this.#save(this.written);
  }

  cancel(): void {
    if (this.editing) this.change(this.editing.id, { text: this.editing.original });
    this.finish();
  }

  remove(id: string): void {
    this.#save(this.#stored.value.filter((comment) => comment.id !== id));
  }

  async locate(): Promise<void> {
    const comments = this.shown;
    if (!comments.length) return;
    const places = await deck.call("comments/locate", { id: this.session, comments });
    const moved = (comment: Comment) =>
      !this.shown.some(({ id, start }) => id === comment.id && start === comment.start);
    this.#places = Object.fromEntries(
      comments.flatMap((one, at) => (moved(one) ? [] : [[one.id, places[at] ?? null]])),
    );
  }

  send(): Promise<void> {
    return this.sending.run(async () => {
      const [comments, note] = [this.written, this.note.value];
      const entry = await deck.call("comments/send", { id: this.session, comments, note });
      // What was typed meanwhile has not been sent.
      this.#save(this.shown.filter((one) => !comments.some(({ id, text }) => id === one.id && text === one.text)));
      if (this.note.value === note) this.note.clear();
      this.sent = entry === null ? "queued" : "sent";
    });
  }

  #save(comments: Comment[]): void {
    if (comments.length) this.#stored.value = comments;
    else this.#stored.clear();
  }
}
