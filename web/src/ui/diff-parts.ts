import type { Snippet } from "svelte";
import type { Row } from "../lib/text/diff";

/** What a place that reviews a diff adds to it. Rows are named by their places in the list. */
export interface DiffParts {
  /** Fills the margin of a row of code, over its numbers. */
  margin: Snippet<[place: number]>;
  /** Goes below a row of code. */
  under: Snippet<[place: number]>;
  /** Stands for unchanged lines that are not shown. */
  gap: Snippet<[row: Row, place: number]>;
  isPicked(place: number): boolean;
  /** A row that stays on the page when it is scrolled far away. */
  kept?: number;
}
