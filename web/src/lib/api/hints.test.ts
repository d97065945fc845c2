import { expect, test } from "vitest";
import { withButtons } from "./hints";

test.each([
  ["Run: splashdeck verify 1a --verify CMD", "Press Verify."],
  ["Wait for it, or run: splashdeck cancel 1a", "Wait for it, or stop it."],
  ["Run: splashdeck status 1a", "Look at its verdict."],
  ["Run: splashdeck status", "Look for it in the sidebar."],
  ["Run: splashdeck resume 1a\nOr run: splashdeck apply 1a --resolve", "Press Resume.\nOr press Send back."],
  ["Run: git gc", "Run: git gc"],
])("a hint names the button in place of the command: %s", (hint, shown) => expect(withButtons(hint)).toBe(shown));
