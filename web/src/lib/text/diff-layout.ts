import { Stored } from "../state/stored.svelte";

export type Layout = "unified" | "split";

/** A narrower diff is unified, whatever was chosen. */
export const SPLIT_WIDTH = 620;

export const layout = new Stored<Layout>("diff-layout", "unified", (value) => value === "unified" || value === "split");

export function switchLayout(): void {
  layout.value = layout.value === "split" ? "unified" : "split";
}
