import { expect, test } from "vitest";
import { failed } from "../lib/api/problems";
import type { Listing, Problem } from "../lib/api/types";
import { moveFor, rowNamed, rowsOf } from "./tree";

const listing = (names: string[], clipped = false): Listing => ({
  entries: names.map((name) => ({
    name: name.replace("/", ""),
    folder: name.endsWith("/"),
    link: false,
    ignored: false,
  })),
  clipped,
});
const LISTINGS = new Map<string, Listing | Problem>([
  ["", listing(["app/", "shut/", "same", "same"])],
  ["app", listing(["a.ts"], true)],
  ["/docs", failed("It is gone.").problem],
]);
const rows = rowsOf(LISTINGS, new Set(["app", "/docs"]), ["/docs"]);

test("open folders show their entries, and say why some are missing", () => {
  expect(rows.map(({ level, name }) => `${level} ${name}`)).toEqual([
    "1 app",
    "2 a.ts",
    "2 Only the first 1 are listed.",
    "1 shut",
    "1 same",
    "1 /docs",
    "2 It is gone.",
  ]);
});

test("the arrow keys open, enter, leave and close folders, and stop at the ends", () => {
  expect(moveFor("ArrowRight", rows, 3)).toEqual({ toggle: rows[3] });
  expect(moveFor("ArrowRight", rows, 0)).toEqual({ to: rows[1] });
  expect(moveFor("ArrowLeft", rows, 2)).toEqual({ to: rows[0] });
  expect(moveFor("ArrowLeft", rows, 0)).toEqual({ toggle: rows[0] });
  expect(moveFor("ArrowUp", rows, 0)).toEqual({ to: rows[0] });
  expect(moveFor("End", rows, 0)).toEqual({ to: rows.at(-1) });
  expect(moveFor("Tab", rows, 0)).toBeUndefined();
});

test("a letter moves on to the next such name, and more letters stay while they match", () => {
  expect([rowNamed("s", rows, 3), rowNamed("S", rows, 4), rowNamed("sh", rows, 3)]).toEqual([
    rows[4],
    rows[3],
    rows[3],
  ]);
});
