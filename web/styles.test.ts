// What every style sheet and component must keep to, so that both themes and the keyboard work everywhere.
import { readdirSync, readFileSync } from "node:fs";
import { parseCss, type AST } from "svelte/compiler";
import { expect, test } from "vitest";

const PATHS = readdirSync("src", { recursive: true, encoding: "utf8" }).map((path) => `src/${path}`);
const ALL = Object.fromEntries(
  PATHS.filter((path) => /(?<!\.test|api\/types)\.(svelte|css|ts)$/.test(path)).map((path) => [
    path,
    readFileSync(path, "utf8"),
  ]),
);
const TOKEN_FILES = ["src/styles/tokens.css", "src/terminal/colours.css"];

interface Declaration {
  /** With those of the rules around it. */
  selector: string;
  property: string;
  value: string;
}

function declarationsOf(path: string, source: string): Declaration[] {
  const css = path.endsWith(".css") ? source : (/<style>([^]*)<\/style>/.exec(source)?.[1] ?? "");
  const walk = (nodes: AST.CSS.Block["children"], selector: string): Declaration[] =>
    nodes.flatMap((node) => {
      if (node.type === "Declaration") return { selector, property: node.property, value: node.value };
      const own = node.type === "Rule" ? css.slice(node.prelude.start, node.prelude.end) : "";
      return walk(node.block?.children ?? [], `${selector} ${own}`);
    });
  return walk(parseCss(css).children, "");
}

/** The browser's own parser knows the names of the colours. */
function isNamedColour(word: string): boolean {
  const { style } = document.createElement("i");
  style.color = word;
  return style.color !== "" && !/^(transparent|currentcolor|inherit|initial|unset|revert|background)$/i.test(word);
}

const DEFINED = new Set(
  Object.values(ALL).flatMap((source) => Array.from(source.matchAll(/(--[\w-]+)[:=]/g), ([, name]) => name)),
);

const RULES = {
  "takes its colours from the tokens": (path: string, source: string) =>
    TOKEN_FILES.includes(path)
      ? []
      : [
          ...(source.match(
            /(?<![\w{&])#(?:[\da-f]{3,4}){1,2}\b(?=[;"'`,)])|\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch))\(/gi,
          ) ?? []),
          ...declarationsOf(path, source)
            .flatMap(({ value }) => value.match(/(?<![\w"-])[a-z]+(?![\w("-])/gi) ?? [])
            .filter(isNamedColour),
        ],
  "names no token that does not exist": (_: string, source: string) =>
    Array.from(source.matchAll(/var\((--[\w-]+)\)/g), ([, name]) => name).filter((name) => !DEFINED.has(name)),
  // The ring of base.css is the focus state of all else.
  "shows to the keyboard whatever it shows to the pointer": (path: string, source: string) => {
    const showing = declarationsOf(path, source).filter(({ property }) =>
      /^(display|visibility|opacity)$/.test(property),
    );
    const withFocus = showing.filter(({ selector }) => selector.includes(":focus")).map(({ property }) => property);
    return showing.filter(({ selector, property }) => selector.includes(":hover") && !withFocus.includes(property));
  },
  "has no em dash": (_: string, source: string) => source.match(/.*\u2014.*/g) ?? [],
};

test.each(Object.entries(RULES))("each file %s", (_, faultsIn) => {
  expect(ALL["src/styles/base.css"]).toContain(":focus-visible");
  const faults = Object.entries(ALL).flatMap(([path, source]) => faultsIn(path, source).map((fault) => [path, fault]));
  expect(faults).toEqual([]);
});

test.each([
  "<style>a { border: 1px solid #fa0; }</style>",
  "<style>a { &:hover { color: tomato; } }</style>",
  '<p style:color="rgb(0 0 0)"></p>',
  "<style>a { color: var(--inc); }</style>",
  "<style>li:hover { button { opacity: 1; } }</style>",
  "<p>One \u2014 two</p>",
])("%s breaks one rule", (source) => {
  expect(Object.values(RULES).flatMap((faultsIn): unknown[] => faultsIn("src/A.svelte", source))).toHaveLength(1);
});
