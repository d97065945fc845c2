import { expect, test } from "vitest";
import { destination } from "./auth";

const ORIGIN = "http://127.0.0.1:4780";

test("signing in leads to the local path that was asked for", () => {
  expect(destination("/sessions/abc?x=1", ORIGIN)).toBe(`${ORIGIN}/sessions/abc?x=1`);
});

test.each([
  null,
  "",
  "//example.test",
  "/\\example.test",
  "/\t/example.test",
  "https://example.test/",
  "javascript:alert(1)",
  "//",
])("%j leads home", (next) => expect(destination(next, ORIGIN)).toBe(`${ORIGIN}/`));
