import { expect, test } from "vitest";
import { stopOn, withButtons, withHost } from "./hints";

test.each([
  ["Run: splashdeck verify 1a --verify CMD", "Press Verify."],
  ["Wait for it, or run: splashdeck cancel 1a", "Wait for it, or stop it."],
  ["Run: splashdeck status 1a", "Look at its verdict."],
  ["Run: splashdeck status", "Look for it in the sidebar."],
  ["Run: splashdeck resume 1a\nOr run: splashdeck apply 1a --resolve", "Press Resume.\nOr press Send back."],
  ["Run: git gc", "Run: git gc"],
])("a hint names the button in place of the command: %s", (hint, shown) => expect(withButtons(hint)).toBe(shown));

test.each([
  ["Run: splashdeck profiles --qualify", "Run: splashdeck --host box profiles --qualify"],
  ["Run `splashdeck doctor`, then retry.", "Run `splashdeck --host box doctor`, then retry."],
  ["Run: git gc", "Run on box: `git gc`"],
  ["Unset it, and run: splashdeck stop", "Unset it, and run on box: `splashdeck stop`"],
  ["To start it, run: splashdeck hosts retry box", "To start it, run: splashdeck hosts retry box"],
  ["It is on splashdeck/fix", "It is on splashdeck/fix"],
])("a host's hint leads to that host: %s", (hint, shown) => {
  expect([withHost(hint, "box"), withHost(hint, "")]).toEqual([shown, hint]);
});

test("advice to stop a daemon says which", () => {
  const hint = "Run `splashdeck stop`, then try again.";
  expect([stopOn(hint, "box"), stopOn(hint, "")]).toEqual([`On box: ${hint}`, hint]);
});
