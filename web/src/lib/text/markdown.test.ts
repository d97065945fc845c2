import { expect, test } from "vitest";
import { render, sanitise } from "./markdown";
import { MarkdownStream, WINDOW, withoutLooseEnd } from "./stream";

const read = (text: string) => new MarkdownStream().read(text);

function draw(text: string): HTMLElement {
  const root = document.createElement("div");
  const { blocks, references } = read(text);
  for (const block of blocks) if (typeof block === "string") root.append(render(block, references).content);
  return root;
}

const all = (root: Element, selector: string) => [...root.querySelectorAll(selector)];
const numbered = (make: (index: number) => string) => Array.from({ length: 300 }, (_, index) => make(index)).join("");

test.each(["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<style>p{}</style>", "a <b>c</b> <!-- d -->"])(
  "%s stays text",
  (html) => {
    const root = draw(html);
    expect([all(root, "*").map(({ tagName }) => tagName), root.textContent.trim()]).toEqual([["P"], html]);
  },
);

test.each([
  "javascript:alert(1)",
  "JaVaScRiPt&#58;alert(1)",
  "data:text/html,x",
  "file:///a",
  "vscode://a",
  "/logout",
  "//example.test",
])("%s does not become a working link", (address) =>
  expect(all(draw(`[a](${address}) ![b](${address}) <${address}>`), "[href], [src]")).toEqual([]),
);

test("a web link opens apart from the page, and a file name is no link", () => {
  const links = all(draw("[docs](https://example.test/a) main.py README.md"), "a");
  expect(links.map((link) => ["href", "target", "rel"].map((name) => link.getAttribute(name)))).toEqual([
    ["https://example.test/a", "_blank", "noreferrer"],
  ]);
});

test("an image becomes a link, and does not load", () => {
  const root = draw("![a <chart>](https://example.test/a.png)");
  expect([all(root, "img"), root.querySelector("a")?.textContent]).toEqual([[], "Image: a <chart>"]);
});

test("a table is aligned without a style attribute", () => {
  expect(draw("| a |\n|--:|\n| 1 |").querySelector("td")?.outerHTML).toBe('<td align="right">1</td>');
});

test("the sanitiser holds even against HTML that the renderer never makes", () => {
  const root = document.createElement("div");
  root.append(sanitise('<p onclick="x()" style="top:0"><img src="x"><a href="javascript:x()">a</a></p>'));
  expect(root.innerHTML).toBe("<p><a>a</a></p>");
});

const WORDS = "word ".repeat(20);
const LONG = {
  paragraphs: [numbered((index) => `${WORDS} **${index}**.\n\n`), "strong"],
  list: [numbered((index) => `1. ${WORDS}\n   - inner *${index}*\n`), "li li em"],
  table: [`Intro\n\n| n |\n|---|\n${numbered((index) => `| *${index}* ${WORDS}|\n`)}`, "td em"],
  "one line": [numbered((index) => `${WORDS}*${index}* `), "em"],
  "Windows lines": [numbered((index) => `# ${WORDS}*${index}*\r\n\r\n`), "h1 em"],
} as const;

test.each(Object.entries(LONG))("long text keeps its content and form across windows: %s", (_, [text, selector]) => {
  expect(text.length).toBeGreaterThan(2 * WINDOW);
  expect(
    all(draw(text), selector)
      .map((element) => `${element.textContent} `)
      .join(""),
  ).toBe(numbered((index) => `${index} `));
});

test("a long code block stays one block to its end, and no further", () => {
  const code = numbered((index) => `# ${WORDS}*${index}*\n\n`);
  expect(read(`Before\n\n\`\`\`py\n${code}\`\`\`\n\nAfter`).blocks).toEqual([
    "Before\n",
    { text: code.slice(0, -1), language: "py", closed: true },
    "After",
  ]);
});

test("a code block that closes at the very end of a window is not opened again", () => {
  const text = `\`\`\`\n${"x".repeat(WINDOW - 9)}\n\`\`\`\nAfter`;
  expect(draw(text).querySelector("p")?.textContent).toBe("After");
});

test("streamed text ends up as it would whole, and replaced text starts afresh", () => {
  const text = Object.values(LONG)
    .map(([part]) => part.slice(0, 15_000))
    .join("\n\n");
  const stream = new MarkdownStream();
  for (let end = 0; end < text.length; end += 1777) stream.read(text.slice(0, end));
  expect(stream.read(text)).toEqual(read(text));
  expect(stream.read("Other").blocks).toEqual(["Other"]);
});

test.each([1, 2, 3, 4, 5, 6])("any text keeps its words, however it is cut (seed %i)", (seed) => {
  const below = (count: number) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const marks = ["\n", "\n\n", "\r\n", "\n```\n", "\n~~~~\n", "\n- ", "\n> ", "\n    ", "\n|a|\n|-|\n", "\n# ", "😀"];
  const text = Array.from({ length: 200 }, () => `${marks[below(marks.length)] ?? ""}${"w ".repeat(below(150))}`).join(
    "",
  );
  const stream = new MarkdownStream();
  for (let end = 0; end < text.length; end += below(9000)) stream.read(text.slice(0, end));
  const { blocks } = stream.read(text);
  expect(blocks).toEqual(read(text).blocks);
  const kept = blocks.map((block) => (typeof block === "string" ? block : block.text)).join("");
  expect(kept.split("w").length).toBe(text.split("w").length);
});

test.each([
  ["```a\nb", false],
  ["```a\nb\n", false],
  ["```a\n\n", false],
  ["```a\nb\n```", true],
  ["- x\n  ```a\n  b\n", false],
  ["- x\n  ```a\n  b\n  ```", true],
])("whether the fence of %j is closed", (text, closed) =>
  expect(render(text).islands).toMatchObject([{ code: { language: "a", closed } }]),
);

test("a list that has only begun does not make a heading of the line before", () => {
  expect(draw(withoutLooseEnd("Steps\n-")).firstElementChild?.tagName).toBe("P");
});

test("tasks get a mark, and a link may be defined in a later block", () => {
  const root = draw("- [x] a\n- [ ] [b][1]\n- [y] c\n\n[1]: https://example.test");
  expect(all(root, "li").map((item) => [item.querySelector(".task")?.ariaLabel, item.textContent])).toEqual([
    ["Done", "a"],
    ["To do", "b"],
    [undefined, "[y] c"],
  ]);
});

test.each([
  ["[a](src/a.py#L10-L12)", "src/a.py", "10"],
  ["[a](a.py:7)", "a.py", "7"],
  ["[a](file:///tmp/my%20notes.md)", "/tmp/my notes.md", ""],
  ["[`src/b.py`](/shop/é.py:3:9)", "/shop/é.py", "3"],
  ["[a](docs/a.md#usage)", "docs/a.md", ""],
  ["`src/a.py:12`", "src/a.py", "12"],
  ["`a.ts:4-9`", "a.ts", "4"],
  ["`.github/ci.yml`", ".github/ci.yml", ""],
])("%s opens a file", (text, path, line) =>
  expect(all(draw(text), "a").map((link) => ({ ...(link as HTMLElement).dataset }))).toEqual([{ path, line }]),
);

test.each(["response.json", "a/b", "1/2.5", "example.com:80", "example.com/a.html", "src/*.py", "cat src/a.py"])(
  "`%s` is not plainly a path",
  (code) => expect(all(draw(`\`${code}\``), "a")).toEqual([]),
);
