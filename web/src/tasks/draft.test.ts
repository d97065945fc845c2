import { expect, test } from "vitest";
import { BLANK, keyed, termsOf } from "./draft";

test("a command that is sent again keeps its key, and an edited one gets another", () => {
  const first = keyed(BLANK, { request: "a" });
  expect(keyed(first, { request: "a" }).key).toBe(first.key);
  expect([first.key, ""]).not.toContain(keyed(first, { request: "b" }).key);
});

test("blank lines are no checks, and a blank limit is the default", () => {
  const { checks, limits } = termsOf({ ...BLANK, checks: " pytest \r\n\nruff\n", minutes: 1.5 });
  expect([checks, limits]).toEqual([["pytest", "ruff"], { passes: null, seconds: 90, tokens: null, cost: null }]);
});
