import { expect, test } from "vitest";
import { parentOf, splitPath } from "./folders";

test.each([
  ["", "~/", ""],
  ["~", "~/", ""],
  ["code/sh", "~/code/", "sh"],
  [" /srv/my app ", "/srv/", "my app"],
  ["/srv/odd /", "/srv/odd /", ""],
  ["/", "/", ""],
])("%j lists %j", (typed, folder, start) => {
  expect(splitPath(typed)).toEqual({ folder, start });
});

test("going up ends at the root", () => {
  expect(["/srv/app", "/srv", "/"].map(parentOf)).toEqual(["/srv/", "/", "/"]);
});
