import type { Branch } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import { Latest } from "../lib/state/latest.svelte";
import { fullPath } from "./folders";

/** Where a new session or task starts: a project or a typed folder, and the base of its worktree. */
export class Start {
  projectId = $state("");
  typed = $state("");
  base = $state<string | null>(null);
  choosingBase = $state(false);
  readonly branches = new Latest<Branch[]>();
  readonly project = $derived(deck.projects.get(this.projectId));
  readonly folder = $derived(this.project?.folder ?? fullPath(this.typed));
  /** The folder, once it can be asked about: a typed path ends with a slash then, as completion leaves it. */
  readonly place = $derived(this.project || this.typed.endsWith("/") ? this.folder : "");

  /** It begins with the first of these projects that is still listed, or else with any. */
  constructor(...wanted: (string | null)[]) {
    this.projectId = [...wanted, ...deck.projects.keys()].find((id) => deck.listed.some((one) => one.id === id)) ?? "";
    $effect(() => {
      void this.place;
      this.base = null;
    });
    $effect(() => {
      const folder = this.place;
      if (deck.online)
        void this.branches.load(folder ? deck.call("projects/branches", { folder }) : Promise.resolve([]));
    });
  }
}
