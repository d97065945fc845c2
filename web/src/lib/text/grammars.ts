// Runs highlight.js, and boils its scopes down to the few kinds that have a colour.
import type { LanguageFn } from "highlight.js";
import hljs from "highlight.js/lib/core";
import type { Runs } from "./colour";

const FOLDER = "/node_modules/highlight.js/es/languages";
const LOADERS = import.meta.glob<LanguageFn>(
  ["/node_modules/highlight.js/es/languages/*.js", "!**/*.js.js", "!**/{1c,gml,isbl,mathematica,maxima,sqf}.js"],
  { import: "default", exhaustive: true },
);

/** The grammars that one hands parts of its text to. */
const EMBEDDED: Record<string, string[]> = {
  component: ["xml", "typescript"],
  django: ["xml"],
  dockerfile: ["bash"],
  erb: ["xml", "ruby"],
  handlebars: ["xml"],
  javascript: ["xml"],
  markdown: ["xml"],
  shell: ["bash"],
  typescript: ["xml"],
  xml: ["css", "javascript"],
};

const SCOPES = {
  "code-comment": "comment quote meta",
  "code-keyword": "keyword selector-tag name doctag bullet template-tag",
  "code-string": "string regexp addition code link",
  "code-number": "number literal symbol type variable template-variable",
  "code-name": "title built_in attr attribute section selector-class selector-id selector-pseudo",
  "code-removed": "deletion",
  "": "subst",
};
const KINDS = new Map(Object.entries(SCOPES).flatMap(([kind, all]) => all.split(" ").map((one) => [one, kind])));

/** Svelte, Vue and Astro: markup with TypeScript in it. */
const component: LanguageFn = () => ({
  subLanguage: "xml",
  contains: [
    { begin: /<!--/, end: /-->/, scope: "comment" },
    { begin: /<style\b/, end: /<\/style>/, subLanguage: "xml" },
    { begin: /(?<=<script\b[^>]{0,200}>)\s/, end: /(?=<\/script>)/, subLanguage: "typescript" },
    { begin: /\{[#:/@]\w+/, scope: "keyword" },
  ],
});

async function load(name: string): Promise<void> {
  const grammar = name === "component" ? component : await LOADERS[`${FOLDER}/${name}.js`]?.();
  if (!grammar || hljs.listLanguages().includes(name)) return;
  hljs.registerLanguage(name, grammar);
  await Promise.all((EMBEDDED[name] ?? []).map(load));
}

export async function runsOf(code: string, language: string): Promise<Runs | null> {
  await load(language);
  if (!hljs.getLanguage(language)) return null;
  const runs: Runs = { lengths: [], kinds: [] };
  const open = [""];
  const html = hljs.highlight(code, { language }).value;
  for (const [, scope, text] of html.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|([^<]+)/g)) {
    const kind = open.at(-1) ?? "";
    if (scope !== undefined) open.push(KINDS.get(scope) ?? kind);
    else if (text === undefined) open.pop();
    else {
      const earlier = runs.kinds.at(-1) === kind ? (runs.kinds.pop(), runs.lengths.pop() ?? 0) : 0;
      runs.kinds.push(kind);
      runs.lengths.push(earlier + text.replace(/&[^;]+;/g, "&").length);
    }
  }
  return runs;
}
