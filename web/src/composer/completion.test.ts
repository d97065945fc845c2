import { expect, test } from "vitest";
import { commandsLike, completed, mentionOf, wordAt } from "./completion";

const at = (marked: string) => wordAt(marked.replace("|", ""), marked.indexOf("|"));

test.each([
  ["/re|", "command", "re"],
  ["see (@src/a|", "file", "src/a"],
  ['one\n@"my no|', "file", "my no"],
  ["@|", "file", ""],
])("%j asks for a %s", (marked, kind, query) => {
  expect(at(marked)).toMatchObject({ kind, query });
});

test.each(["a /re|", "/re |", "me@example|", '@"a b"|', '@"a b" and|', "@a |"])("%j asks for nothing", (marked) => {
  expect(at(marked)).toBeNull();
});

test("a completion replaces the whole word at the caret, and nothing else", () => {
  const word = at("see @sr|c now");
  expect(word && completed("see @src now", word, "@src/a.py")).toEqual({ text: "see @src/a.py now", caret: 14 });
});

test("a path is quoted wherever it could be read as another", () => {
  const paths = ["src/é.py", "a b", 'say"', "line\nbreak", "end."];
  expect(paths.map(mentionOf)).toEqual(["@src/é.py", '@"a b"', '@"say\\""', '@"line\\nbreak"', '@"end."']);
});

test("a command typed in full comes before a longer one", () => {
  const commands = ["preview", "review-pr", "review", "init"].map((name) => ({ name, description: "", hint: "" }));
  expect(commandsLike(commands, "review").map(({ name }) => name)).toEqual(["review", "review-pr", "preview"]);
});
