import { expect, test } from "vitest";
import { reveal, withoutEscapes } from "./visible";

test("control, direction and zero-width characters are named", () => {
  expect(reveal("a\u202eb\x1b\rc\u200b\u{e0041}")).toEqual([
    "a",
    "U+202E",
    "b",
    "ESC",
    "",
    "CR",
    "c",
    "U+200B",
    "",
    "U+E0041",
    "",
  ]);
});

test("a line break is named only in what should be one line", () => {
  expect(reveal("é\t日本\nb")).toEqual(["é\t日本\nb"]);
  expect(reveal("a\nb\0", true)).toEqual(["a", "LF", "b", "U+0000", ""]);
});

test("colour codes leave a program's output", () => {
  expect(withoutEscapes("\x1b[1;31mFAILED\x1b[0m [1m]")).toBe("FAILED [1m]");
});
