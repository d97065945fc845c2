import { expect, test } from "vitest";
import { placeOf, searchOf, type Place } from "./address";

test("an address gives back the place that it was made from, whatever the file's name", () => {
  const place: Place = { panel: "files", tab: { kind: "file", path: "a b/%2F&#?+\n.ts", line: 7 }, scope: "turn" };
  expect(placeOf(searchOf(place))).toEqual(place);
  expect(searchOf({ tab: { kind: "diff", path: "src/a.ts" } })).toBe("?diff=src/a.ts");
  expect(searchOf({})).toBe("");
});

test("what an address gets wrong is as usual", () => {
  expect(placeOf("?panel=constructor&scope=all&file=a&line=-1.5")).toEqual({ tab: { kind: "file", path: "a" } });
});
