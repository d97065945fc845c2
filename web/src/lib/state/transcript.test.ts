import { expect, test } from "vitest";
import type { Entry, Message, Permission, Put } from "../api/types";
import { fold, withOlder, type Transcript } from "./transcript";

const message = (id: number, text = ""): Message => ({ type: "message", id, role: "agent", text }) as Message;
const request = (id: number, state: Permission["state"]) => ({ type: "permission", id, state }) as Permission;
const put = (entry: Entry): Put => ({ type: "put", entry });
const LOADED: Transcript = { entries: [message(10, "a"), message(11, "b")], more: true, pending: [], patch: 4 };

test("a patch appends, replaces and adds, in order", () => {
  const edits = [put(message(10, "new")), put(message(12, "c")), { type: "append", id: 12, text: "d" } as const];
  expect(fold(LOADED, { number: 5, edits })).toEqual({
    ...LOADED,
    entries: [message(10, "new"), message(11, "b"), message(12, "cd")],
    patch: 5,
  });
});

test("the first entry of an empty session is added", () => {
  const empty = { entries: [], more: false, pending: [], patch: 0 };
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

test("an older page joins on only where it was asked for", () => {
  const page = { entries: [message(9)], more: false };
  expect(withOlder(LOADED, 10, page)).toEqual({ ...LOADED, entries: [message(9), ...LOADED.entries], more: false });
  expect(withOlder(LOADED, 7, page)).toBe(LOADED);
});
