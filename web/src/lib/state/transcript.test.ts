import { expect, test } from "vitest";
import type { Entry, Message, Permission, Put } from "../api/types";
import { fold, transcriptOf, trimmed, withOlder, type Transcript } from "./transcript";

const message = (id: number, text = ""): Message => ({ type: "message", id, role: "agent", text }) as Message;
const messages = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, index) => message(first + index));
const request = (id: number, state: Permission["state"]) => ({ type: "permission", id, state }) as Permission;
const put = (entry: Entry): Put => ({ type: "put", entry });
const LOADED: Transcript = {
  entries: [message(10, "a"), message(11, "b")],
  older: [],
  more: true,
  pending: [],
  patch: 4,
};

test("a patch appends, replaces and adds, in order", () => {
  const edits = [put(message(10, "new")), put(message(12, "c")), { type: "append", id: 12, text: "d" } as const];
  expect(fold(LOADED, { number: 5, edits })).toEqual({
    ...LOADED,
    entries: [message(10, "new"), message(11, "b"), message(12, "cd")],
    patch: 5,
  });
});

test("the first entry of an empty session is added", () => {
  const empty = { entries: [], older: [], more: false, pending: [], patch: 0 };
  expect(fold(empty, { number: 1, edits: [put(message(1))] })?.entries).toEqual([message(1)]);
});

test("an untouched entry stays the same object, so that it is not drawn again", () => {
  expect(fold(LOADED, { number: 5, edits: [{ type: "append", id: 11, text: "c" }] })?.entries[0]).toBe(
    LOADED.entries[0],
  );
});

test("a missed patch is noticed, and one that the page includes is skipped", () => {
  expect(fold(LOADED, { number: 6, edits: [] })).toBeNull();
  expect(fold(LOADED, { number: 4, edits: [put(message(12))] })).toBe(LOADED);
});

test("an entry older than the page changes only what is pending", () => {
  const asked = fold(LOADED, { number: 5, edits: [put(request(3, "pending")), { type: "append", id: 2, text: "x" }] });
  expect(asked).toEqual({ ...LOADED, pending: [request(3, "pending")], patch: 5 });
  expect(asked && fold(asked, { number: 6, edits: [put(request(3, "denied"))] })).toEqual({ ...LOADED, patch: 6 });
});

test("older pages join in order, and patches reach them", () => {
  const pages = [[message(8), message(9), message(10, "stale")], [message(2)]];
  const read = pages.reduce((all, entries) => withOlder(all, { entries, more: true }), LOADED);
  expect(fold(read, { number: 5, edits: [put(message(8, "late"))] })).toEqual({
    ...LOADED,
    older: [message(2), message(8, "late"), message(9)],
    patch: 5,
  });
});

test("only the newest entries and the pages being read are kept", () => {
  const { older, entries, more } = trimmed({ ...LOADED, entries: messages(1, 1000), more: false }, new Set([1]));
  expect({ older, entries, more }).toEqual({ older: messages(201, 400), entries: messages(601, 1000), more: true });
});

test("a resync keeps what was being read", () => {
  const page = { entries: [message(11, "new"), message(12)], more: true };
  expect(transcriptOf({ page, pending: [], patch: 0 }, LOADED).older).toEqual([message(10, "a")]);
});
