import { afterEach, expect, test } from "vitest";
import { belongsToShell, chordOf, spell, type Platform } from "./chords";
import { refusal } from "./refusals";
import { bind, COMMAND_IDS, commandOf, defaultOf, reset, resetAll, shortcutOf } from "./shortcuts";

afterEach(resetAll);

test.each<Platform>(["mac", "other"])("the defaults on %s differ, and the recorder would take each", (platform) => {
  const chords = COMMAND_IDS.flatMap((id) => defaultOf(id, platform) ?? []);
  expect(new Set(chords).size).toBe(chords.length);
  expect(chords.filter((chord) => refusal(chord, platform))).toEqual([]);
});

test.each<[string, Platform, KeyboardEventInit, string | null]>([
  ["Dvorak", "other", { key: "k", code: "KeyV", ctrlKey: true }, "Ctrl+K"],
  ["Cyrillic", "other", { key: "л", code: "KeyK", ctrlKey: true }, "Ctrl+K"],
  ["an AZERTY digit", "other", { key: "&", code: "Digit1", ctrlKey: true }, "Ctrl+1"],
  ["a dead key", "other", { key: "Dead", code: "Backquote", ctrlKey: true }, "Ctrl+`"],
  ["AltGr", "other", { key: "ń", code: "KeyN", altKey: true, modifierAltGraph: true }, null],
  ["Option", "mac", { key: "@", code: "KeyL", altKey: true, metaKey: true }, "Alt+Meta+L"],
  ["an input method", "mac", { key: "k", code: "KeyK", ctrlKey: true, isComposing: true }, null],
  ["a modifier alone", "mac", { key: "Meta", code: "MetaLeft", metaKey: true }, null],
])("%s is read rightly", (_, platform, init, chord) => {
  expect(chordOf(new KeyboardEvent("keydown", init), platform)).toBe(chord);
});

test.each<[Platform, string, string]>([
  ["mac", "Meta+N", "browser"],
  ["mac", "Alt+P", "types a character"],
  ["mac", "Ctrl+K", "editing"],
  ["other", "Ctrl+W", "browser"],
  ["other", "Shift+G", "typing"],
  ["other", "Ctrl+Alt+E", "AltGr"],
  ["other", "Ctrl+Shift+ArrowLeft", "editing"],
])("%s refuses %s", (platform, chord, reason) => {
  expect(refusal(chord, platform)).toContain(reason);
});

test("a chord is spelled as its platform does", () => {
  expect([spell("Shift+Meta+O", "mac"), spell("Alt+ArrowUp", "other")]).toEqual(["⇧⌘O", "Alt+↑"]);
});

test("a shell keeps its Ctrl and Alt keys", () => {
  const shells = ["Ctrl+K", "Ctrl+[", "Alt+B", "Alt+ArrowLeft", "F2"];
  expect([...shells, "Ctrl+`", "Meta+K", "Ctrl+Shift+K", "Alt+ArrowUp"].filter(belongsToShell)).toEqual(shells);
});

test("a chord has one command, and the user's choice beats a default", () => {
  bind("panel.log", "Ctrl+K");
  expect([commandOf("Ctrl+K"), shortcutOf("palette.open")]).toEqual(["panel.log", null]);
  reset("palette.open");
  expect([commandOf("Ctrl+K"), shortcutOf("panel.log")]).toEqual(["palette.open", null]);
  const saved = JSON.stringify({ "panel.log": "Ctrl+B", gone: "Ctrl+K", "file.open": 7 });
  dispatchEvent(new StorageEvent("storage", { key: "splashdeck.shortcuts", newValue: saved }));
  expect(["Ctrl+B", "Ctrl+K", "Ctrl+P"].map(commandOf)).toEqual(["panel.log", "palette.open", "file.open"]);
});
