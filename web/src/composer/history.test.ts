import { expect, test } from "vitest";
import type { Draft } from "../lib/state/drafts.svelte";
import { History } from "./history";

function walk(text: string) {
  const draft: { content: Draft["content"]; update: Draft["update"] } = {
    content: { text, aside: "", attachments: [], edit: null },
    update: (changes) => void (draft.content = { ...draft.content, ...changes }),
  };
  return { draft, history: new History(draft, async () => ["new", "old"]) };
}

test("the draft and an edit to a recalled prompt both outlast a walk", async () => {
  const { draft, history } = walk("mine");
  await history.older();
  draft.update({ text: "new, edited" });
  expect([await history.older(), await history.older()]).toEqual([true, false]);
  expect(draft.content).toMatchObject({ text: "old", aside: "mine" });
  history.newer();
  expect(draft.content.text).toBe("new, edited");
  expect([history.newer(), history.newer()]).toEqual([true, false]);
  expect(draft.content).toMatchObject({ text: "mine", aside: "" });
});

test("what is typed while the prompts load is left alone", async () => {
  const { draft, history } = walk("");
  const going = history.older();
  draft.update({ text: "t" });
  expect([await going, draft.content.text]).toEqual([false, "t"]);
});

test("a draft that another tab set aside is not overwritten", async () => {
  const { draft, history } = walk("mine");
  draft.update({ text: "new", aside: "mine" });
  await history.older();
  history.home();
  expect(draft.content).toMatchObject({ text: "mine", aside: "" });
});
