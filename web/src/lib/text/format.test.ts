import { expect, test } from "vitest";
import { duration, indentJson, within } from "./format";

test.each([
  ["/code/app/src/a.py", "src/a.py"],
  ["/code/app-old/a.py", "/code/app-old/a.py"],
  ["/code/app/../secrets", "/code/app/../secrets"],
  ["/code/app", "/code/app"],
])("%s is shortened only if it is inside the folder", (path, shown) => expect(within("/code/app", path)).toBe(shown));

test("a path of Windows' is shortened however it is slashed", () => {
  expect(["C:\\app\\src\\a.py", "C:/app/src/a.py"].map((path) => within("C:\\app", path))).toEqual([
    "src/a.py",
    "src/a.py",
  ]);
});

test("indenting JSON never changes a value", () => {
  expect(['{"a":1}', '{"a":9007199254740993}', '{"a', "[1] a note, and more"].map(indentJson)).toEqual([
    '{\n  "a": 1\n}',
    '{\n  "a": 9007199254740993\n}',
    '{\n  "a',
    "[1] a note, and more",
  ]);
});

test("a duration carries over as it is rounded", () => {
  expect([0.04, 9.97, 59.6, 3599.7].map(duration)).toEqual(["0.0s", "10s", "1m 0s", "1h 0m"]);
});
