import { SvelteMap } from "svelte/reactivity";
import type { ProjectFile } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Latest } from "../lib/state/latest.svelte";
import type { Desk } from "./desk.svelte";

/** By project: how often this page has tried to trust its file, so that all who show the file read it again. */
const decisions = new SvelteMap<string, number>();

/** The `.splashdeck.toml` of a session's project. It is made while a component is set up. */
export class SessionsFile extends Latest<ProjectFile | null> {
  #desk: Desk;

  /** It is read while `wanted` is truthy, and again whenever that changes. */
  constructor(desk: Desk, wanted: () => unknown) {
    super();
    this.#desk = desk;
    const folder = $derived(this.#folder);
    const reason = $derived(wanted());
    $effect(() => {
      decisions.get(folder);
      if (deck.online && folder && reason) void this.load(deck.call("projects/file", { folder }));
    });
  }

  get #folder(): string {
    return deck.projects.get(this.#desk.session.project)?.folder ?? "";
  }

  async trust({ digest }: ProjectFile): Promise<void> {
    const folder = this.#folder;
    try {
      await deck.call("projects/trust", { folder, digest });
    } finally {
      decisions.set(folder, (decisions.get(folder) ?? 0) + 1);
    }
  }
}
