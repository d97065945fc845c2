import { afterEach, expect, test, vi } from "vitest";
import { colour, languageOf, linesOf, MOST_CHARS, MOST_LINE_CHARS } from "./colour";
import { Errands } from "./errands";
import { runsOf } from "./grammars";

async function tokens(path: string, code: string) {
  const runs = await runsOf(code, languageOf(path) ?? "");
  return runs ? linesOf(code, runs) : [];
}

afterEach(() => vi.useRealTimers());

test.each([
  ["src/a.py", "return 1", "return", "code-keyword"],
  ["App.tsx", "const a = <main id='b' />;", "main", "code-keyword"],
  ["App.svelte", '<script lang="ts">\n  interface A {}\n</script>\n<p>a</p>', "interface", "code-keyword"],
  ["App.svelte", "{#if a}<p>a</p>{/if}\n<style>\np { color: red }\n</style>", "color", "code-name"],
  ["pyproject.toml", 'name = "a"', '"a"', "code-string"],
  ["deploy/Dockerfile.dev", "FROM debian", "FROM", "code-keyword"],
  ["Makefile", "all: a\n\techo", "all: a", "code-name"],
])("%s is coloured", async (path, code, text, kind) => {
  expect((await tokens(path, code)).flat()).toContainEqual({ text, kind });
});

test.each(["notes.txt", "LICENSE", "constructor", "a.py/README"])("%s has no language", (path) =>
  expect(languageOf(path)).toBeUndefined(),
);

test("tokens add up to their lines, and a string keeps its colour across them", async () => {
  const code = 'a = """<&amp;>\r\n\n😀\'"""\n';
  const lines = await tokens("a.py", code);
  expect(lines.map((line) => line.map(({ text }) => text).join(""))).toEqual(code.split("\n"));
  expect(lines[2]).toEqual([{ text: '😀\'"""', kind: "code-string" }]);
});

test("a very long line, and a very large file, stay plain", async () => {
  const text = "1, ".repeat(MOST_LINE_CHARS);
  expect(await tokens("a.py", `${text}\n2`)).toEqual([[{ text, kind: "" }], [{ text: "2", kind: "code-number" }]]);
  expect(await colour("1".repeat(MOST_CHARS + 1), "python")).toBeNull();
});

test("a job that overruns ends its worker, and the next gets a new one", async () => {
  vi.useFakeTimers();
  const terminate = vi.fn();
  const start = vi.fn(() => {
    const worker = {
      terminate,
      onmessage: (event: unknown): unknown => event,
      postMessage: (job: string) => job !== "endless" && worker.onmessage({ data: { result: job } }),
    };
    return worker as unknown as Worker;
  });
  const errands = new Errands<string, string>(start);
  const results = Promise.all([errands.run("endless"), errands.run("quick")]);
  await vi.advanceTimersByTimeAsync(20_000);
  expect([await results, start.mock.calls.length, terminate.mock.calls.length]).toEqual([[null, "quick"], 2, 1]);
});
