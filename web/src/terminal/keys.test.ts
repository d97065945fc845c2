import { expect, test } from "vitest";
import { meaningOf, pasteable, withControl } from "./keys";

test.each([
  ["Linux", "Ctrl+c", true, null],
  ["Linux", "Ctrl+v", false, null],
  ["Linux", "Ctrl+Shift+C", true, "copy"],
  ["Linux", "Ctrl+Shift+V", false, "paste"],
  ["Win32", "Ctrl+c", false, null],
  ["Win32", "Ctrl+c", true, "copy"],
  ["Win32", "Ctrl+v", false, "paste"],
  ["Win32", "Ctrl+Alt+v", false, null],
  ["MacIntel", "Ctrl+c", true, null],
  ["MacIntel", "Shift+Escape", false, "leave"],
  ["Linux", "Escape", false, null],
])("on %s, %s with a selection (%s) means %s", (platform, keys, selected, meaning) => {
  const held = keys.split("+");
  const [ctrlKey, shiftKey, altKey] = [held.includes("Ctrl"), held.includes("Shift"), held.includes("Alt")];
  const press = { key: held.at(-1) as string, ctrlKey, shiftKey, altKey, metaKey: false };
  expect(meaningOf(press, platform, selected)).toBe(meaning);
});

test("the Ctrl button turns one letter into its control code", () => {
  expect(["c", "D", "[", "é", "word"].map(withControl)).toEqual(["\x03", "\x04", "\x1b", "é", "word"]);
});

test("a paste keeps tabs and lines, and loses other control codes", () => {
  expect(pasteable("a\tb\r\n\x1b[201~c\x03\x9b🙂")).toBe("a\tb\r\n[201~c🙂");
});
