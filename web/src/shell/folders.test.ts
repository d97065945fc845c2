import { expect, test } from "vitest";
import { parentOf, splitPath } from "./folders";

test.each([
  ["", "~/", ""],
  ["~", "~/", ""],
  ["code/sh", "~/code/", "sh"],
  [" /srv/my app ", "/srv/", "my app"],
  ["/srv/odd /", "/srv/odd /", ""],
  ["/", "/", ""],
  ["C:\\code\\sh", "C:/code/", "sh"],
  ["~\\code\\", "~/code/", ""],
  ["/srv/a\\b", "/srv/", "a\\b"],
])("%j lists %j", (typed, folder, start) => {
  expect(splitPath(typed)).toEqual({ folder, start });
});

test("going up ends at the root", () => {
  expect(["/srv/app", "/srv", "/"].map(parentOf)).toEqual(["/srv/", "/", "/"]);
  expect(["C:\\code\\app", "C:\\code", "C:\\", "C:"].map(parentOf)).toEqual(["C:/code/", "C:/", "C:/", "C:/"]);
});
