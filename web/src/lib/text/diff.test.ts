import { expect, test } from "vitest";
import { isAllCrlf, patchLines, rowsOf, sideBySide, withContext } from "./diff";
import { codeBetween } from "./diff-copy";
import { changedWords, Marks, piecesOf } from "./diff-marks";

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

test("context fills the gaps between hunks, by old numbers", () => {
  const rows = withContext(
    parse("@@ -5 +5,2 @@ def f():\n-e\n+E\n+F\n"),
    new Map([
      [4, [" d"]],
      [6, [" g"]],
    ]),
    9,
  );
  expect(rows.filter((row) => row.kind === "hunk" || row.kind === "same")).toEqual([
    { kind: "hunk", text: "", gap: { before: 1, after: 1, count: 3 } },
    { kind: "same", text: "d", before: 4, after: 4 },
    { kind: "same", text: "g", before: 6, after: 7 },
    { kind: "hunk", text: "", gap: { before: 7, after: 8, count: 2 } },
  ]);
});

test("a new file, and a file that became a link, have no gaps", () => {
  for (const patch of ["@@ -0,0 +1 @@\n+a\n", "@@ -1 +0,0 @@\n-a\n@@ -0,0 +1 @@\n+b\n"]) {
    expect(withContext(parse(patch), new Map(), 1).some((row) => row.gap)).toBe(false);
  }
});

test("a split pairs the lines of a change, and copies one side", () => {
  const lines = sideBySide(parse("@@ -1,2 +1,3 @@\n 😀a\n-b\n\\ No newline\n+c\n+d\n"));
  expect(lines.slice(1).map((line) => line.map((row) => row?.text))).toEqual([
    ["😀a", "😀a"],
    ["b", "c"],
    ["No newline", undefined],
    [undefined, "d"],
  ]);
  const copied = (side: number) => codeBetween(lines, side, { line: 1, offset: 1 }, { line: 4, offset: Infinity });
  expect([copied(0), copied(1)]).toEqual(["a\nb", "a\nc\nd"]);
});

test("a change of line ends is not taken for a CRLF file", () => {
  expect(["-a\r\n+b\r\n", "-a\n+a\r\n"].map((hunk) => isAllCrlf(parse(`@@ -1 +1 @@\n${hunk}`)))).toEqual([true, false]);
});

test("changed words are marked across tokens, in lines that are alike", () => {
  const rows = parse("@@ -1,2 +1,2 @@\n-let a = old one;\n-nothing alike\n+let a = new two;\n+x + y\n");
  const marks = new Marks(rows, undefined);
  expect(rows.slice(1).map((row) => marks.words(row))).toEqual([[[8, 15]], [], [[8, 15]], []]);
  expect(
    piecesOf(
      [
        { text: "ab", kind: "x" },
        { text: "cd", kind: "" },
      ],
      [[1, 3]],
    ),
  ).toEqual([
    { text: "a", kind: "x", changed: false },
    { text: "b", kind: "x", changed: true },
    { text: "c", kind: "", changed: true },
    { text: "d", kind: "", changed: false },
  ]);
  expect(changedWords("a ".repeat(9000), `${"a ".repeat(9000)}b`)).toEqual([[], []]);
});
