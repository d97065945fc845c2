import { expect, test } from "vitest";
import type { Frame } from "../lib/api/types";
import { MOST_FRAMES, withFrames } from "./frames";

const frame = (number: number, text = ""): Frame => ({ number, at: "", source: "agent", label: "", text, size: 0 });
const numbers = (frames: Frame[]) => frames.map(({ number }) => number);

test("a page that comes after its events is merged in order", () => {
  expect(numbers(withFrames([frame(3), frame(9)], [frame(1), frame(3)]))).toEqual([1, 3, 9]);
});

test("the oldest frames make way, by number and by size", () => {
  const many = Array.from({ length: MOST_FRAMES + 5 }, (_, number) => frame(number));
  expect(withFrames([], many)).toEqual(many.slice(5));
  expect(
    numbers(
      withFrames(
        [],
        [1, 2, 3].map((number) => frame(number, "x".repeat(3_000_000))),
      ),
    ),
  ).toEqual([2, 3]);
});
