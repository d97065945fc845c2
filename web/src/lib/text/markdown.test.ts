import { expect, test } from "vitest";
import { sanitise } from "./markdown";
import { MarkdownStream, WINDOW } from "./stream";

function draw(text: string): HTMLElement {
  const root = document.createElement("div");
  root.append(...new MarkdownStream().render(text).flat().map(sanitise));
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

test("a long code block stays code to its end, and no further", () => {
  const code = numbered((index) => `# ${WORDS}*${index}*\n\n`);
  const root = draw(`Before\n\n\`\`\`py\n${code}\`\`\`\n\nAfter`);
  expect(
    all(root, "code.language-py")
      .map((block) => block.textContent)
      .join(""),
  ).toBe(code);
  expect(all(root, "p").map((block) => block.textContent)).toEqual(["Before", "After"]);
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
  for (let end = 0; end < text.length; end += 1777) stream.render(text.slice(0, end));
  expect(stream.render(text)).toEqual(new MarkdownStream().render(text));
  expect(stream.render("Other")).toEqual([["<p>Other</p>\n"]]);
});
