import { expect, test } from "vitest";
import { hiddenIn } from "./aside";
import { spans } from "./spans";

test("a folded span leaves one place, however it lies across the parts", () => {
  const folded = [
    { first: 5, last: 16 },
    { first: 18, last: 18 },
    { first: 21, last: 22 },
  ];
  expect(spans(1, 23, 5).map((part) => hiddenIn(folded, part))).toEqual([0, 5, 5, 1, 1]);
});
