import { expect, test } from "vitest";
import { found, type Line, type Sought } from "./finding";

const line = (id: string, title: string, updated: string | null, more: Partial<Line> = {}): Line => ({
  listed: { id, title, updated, folder: "/shop", extra_folders: [`/extra-${id}`] },
  agent: "fake",
  agentName: "Fake",
  session: null,
  newer: false,
  ...more,
});
const LINES = [
  line("a", "Café menu", null),
  line("b", "Step 10", "2026-01-01T00:00:00Z", { session: "s", newer: true }),
  line("c", "Step 9", "2026-01-09T12:00:00Z"),
];

test.each<[Partial<Sought>, string]>([
  [{}, "cba"],
  [{ order: "oldest" }, "bca"],
  [{ order: "title" }, "acb"],
  [{ words: " MENU cafe" }, "a"],
  [{ words: "extra-b" }, "b"],
  [{ activity: "day" }, "c"],
  [{ activity: "month" }, "cb"],
  [{ activity: "newer" }, "b"],
  [{ activity: "absent" }, "ca"],
])("%o finds %s", (sought, ids) => {
  const all: Sought = { words: "", activity: "any", order: "newest", ...sought };
  const lines = found(LINES, all, Date.parse("2026-01-10T00:00:00Z"));
  expect(lines.map(({ listed }) => listed.id).join("")).toBe(ids);
});
