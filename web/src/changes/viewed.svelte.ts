// One file's diff, fetched again only when that file changes, with the context that the user has opened.
import { untrack } from "svelte";
import { SvelteMap } from "svelte/reactivity";
import { problemOf } from "../lib/api/problems";
import type { Changes, FileDiff, FileView, Problem } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { patchLines, type Gap } from "../lib/text/diff";
import type { Scope } from "../session/desk.svelte";
import type { Feed } from "./feed.svelte";

export class Viewed {
  /** With the changes that it came from, which may be older than the list's. */
  shown = $state.raw<{ changes: Changes; view: FileView }>();
  problem = $state.raw<Problem | null>(null);
  /** Patch lines by their number on the old side. */
  readonly context = new SvelteMap<number, string[]>();

  #latest: [Changes, FileDiff] | undefined;
  #whole = false;
  #loaded = "";
  #busy = false;

  constructor(
    private readonly feed: Feed,
    readonly scope: Scope,
    readonly path: string,
  ) {}

  follow(changes: Changes, file: FileDiff): void {
    this.#latest = [changes, file];
    untrack(() => void this.#load());
  }

  loadWhole = (): void => {
    this.#whole = true;
    void this.#load();
  };

  /** The first lines of a gap, or its last if `lines` is negative. */
  expand = async (gap: Gap, lines: number): Promise<void> => {
    if (!this.shown || !deck.online) return;
    const { changes, view } = this.shown;
    const count = Math.min(Math.abs(lines), gap.count);
    const skip = lines < 0 ? gap.count - count : 0;
    const where = { id: this.feed.id, base: changes.base, tree: changes.tree, path: view.file.path };
    try {
      const text = await deck.call("work/context", { ...where, start: gap.after + skip, count });
      if (this.shown.changes.base !== changes.base) return;
      // A remark stays with the line before it.
      text.split(/\n(?= )/).forEach((line, at) => this.context.set(gap.before + skip + at, patchLines(line)));
      this.problem = null;
    } catch (error) {
      this.problem = problemOf(error);
    }
  };

  async #load(): Promise<void> {
    if (!this.#latest || this.#busy || !deck.online) return;
    const [changes, { id, path, old_path }] = this.#latest;
    const { base, tree } = changes;
    const version = `${base} ${id} ${old_path} ${this.#whole}`;
    if (version === this.#loaded) {
      // The same diff, in a later snapshot.
      if (this.shown && this.shown.changes.tree !== tree) this.shown = { ...this.shown, changes };
      return;
    }
    this.#busy = true;
    try {
      const view = await deck.call("work/file_diff", {
        id: this.feed.id,
        base,
        tree,
        path,
        old_path,
        whole: this.#whole,
      });
      if (this.shown?.changes.base !== base || this.shown.view.file.old_path !== old_path) this.context.clear();
      [this.shown, this.problem, this.#loaded] = [{ changes, view }, null, version];
    } catch (error) {
      this.problem = problemOf(error);
      if (this.#latest[0] === changes) return;
    } finally {
      this.#busy = false;
    }
    await this.#load();
  }
}
