import { expect, test } from "vitest";
import { Latest } from "./latest.svelte";

test("what is followed is asked for once more however often it changed, and whoever waits sees that answer", async () => {
  const latest = new Latest<string>();
  const asked: string[] = [];
  const follow = (text: string) => latest.follow(async () => (asked.push(text), text));
  void follow("a");
  void follow("b");
  await follow("c");
  expect([asked, latest.value, latest.loading]).toEqual([["a", "c"], "c", false]);
});
