import { expect, test } from "vitest";
import { patchLines, rowsOf } from "../lib/text/diff";
import { anchorOf, placesOf } from "./anchors";

const rows = rowsOf(patchLines("@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n@@ -9 +9 @@\n a\n"));

test("a range is on one side, in either direction, and stops at hidden lines", () => {
  expect([anchorOf(rows, 1, 2), anchorOf(rows, 4, 1), anchorOf(rows, 3, 6)]).toEqual([
    { side: "old", start: 1, lines: ["a", "b"] },
    { side: "new", start: 1, lines: ["a", "B", "c"] },
    { side: "new", start: 2, lines: ["B", "c"] },
  ]);
});

test("an anchor finds the nearest rows with its lines, or none", () => {
  const found = (start: number, ...lines: string[]) => placesOf(rows, { side: "new", start, lines });
  expect([found(7, "a"), found(7, "a", "B"), found(1, "b"), found(3, "c", "a")]).toEqual([[6], [1, 3], [], []]);
});
