import { expect, test } from "vitest";
import { forgetPrivate, guardUnsaved, keepPrivate, Stored } from "./stored.svelte";

test.each(["{oops", "null", '"text"', "{}"])("what is stored gives way when it is %s", (text) => {
  localStorage.setItem("splashdeck.list", text);
  expect(new Stored("list", [1]).value).toEqual([1]);
});

test("a value too large for the store still holds, and the older one is gone", () => {
  const stored = new Stored("large", "");
  stored.value = "old";
  expect(localStorage.getItem("splashdeck.large")).toBe("old");
  stored.value = "x".repeat(6e6);
  expect([stored.value.length, stored.unsaved, localStorage.getItem("splashdeck.large")]).toEqual([6e6, true, null]);
});

test("another tab's change is seen", () => {
  const stored = new Stored("shared", 0);
  stored.value = 1;
  dispatchEvent(new StorageEvent("storage", { key: "splashdeck.shared", newValue: "2" }));
  expect(stored.value).toBe(2);
});

test("with history off the user's words hold, but only preferences are stored", () => {
  const [words, preference] = [new Stored("private.words", ""), new Stored("preference", "")];
  keepPrivate(false);
  words.value = preference.value = "new";
  keepPrivate(true);
  const kept = ["private.words", "preference"].map((name) => localStorage.getItem(`splashdeck.${name}`));
  expect([words.value, kept]).toEqual(["new", [null, "new"]]);
});

test("leaving is held up only for words that would be lost, and not once the user has signed out", () => {
  const holdsUp = () => {
    const leaving = new Event("beforeunload", { cancelable: true });
    guardUnsaved(leaving);
    return leaving.defaultPrevented;
  };
  const comments = new Stored<string[]>("private.comments", []);
  const steps = [
    () => (forgetPrivate(), (comments.value = ["stored"])),
    () => (keepPrivate(false), (comments.value = ["only here"])),
    () => (comments.value = []),
    () => (comments.value = ["again"]),
    () => (forgetPrivate(), keepPrivate(true)),
  ];
  expect(steps.map((step) => (step(), holdsUp()))).toEqual([false, true, false, true, false]);
});
