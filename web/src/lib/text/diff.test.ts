import { expect, test } from "vitest";
import { patchLines, rowsOf } from "./diff";

const parse = (patch: string) => rowsOf(patchLines(patch));

test("each side is numbered from its hunk's header", () => {
  expect(parse("@@ -3,2 +7,2 @@ def f():\n a\n-b\n+c\n@@ -20 +30 @@\n z\n")).toEqual([
    { kind: "hunk", text: "@@ -3,2 +7,2 @@ def f():" },
    { kind: "same", text: "a", before: 3, after: 7 },
    { kind: "removed", text: "b", before: 4 },
    { kind: "added", text: "c", after: 8 },
    { kind: "hunk", text: "@@ -20 +30 @@" },
    { kind: "same", text: "z", before: 20, after: 30 },
  ]);
});

test("content that looks like a header is content", () => {
  expect(parse("@@ -1 +1,2 @@\n--- a/x\n+++ b/x\n+@@ -9 +9 @@\n").slice(1)).toEqual([
    { kind: "removed", text: "-- a/x", before: 1 },
    { kind: "added", text: "++ b/x", after: 1 },
    { kind: "added", text: "@@ -9 +9 @@", after: 2 },
  ]);
});

test("a remark takes no line number, and only a line feed ends a line", () => {
  expect(parse("@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\f\u2028b\r\n").slice(2)).toEqual([
    { kind: "remark", text: "No newline at end of file" },
    { kind: "added", text: "a\f\u2028b\r", after: 1 },
  ]);
});

test("an empty patch has no rows", () => expect(parse("")).toEqual([]));

test("a passage whose place is unknown has no line numbers", () => {
  expect(parse("@@\n-a\n+b\n").slice(1)).toEqual([
    { kind: "removed", text: "a" },
    { kind: "added", text: "b" },
  ]);
});
