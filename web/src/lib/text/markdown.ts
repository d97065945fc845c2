// Markdown from an agent. Raw HTML stays text, nothing loads by itself, and only web, mail and file links work.
import DOMPurify from "dompurify";
import MarkdownIt, { type Env, type Token } from "markdown-it";
import { placeOfCode, placeOfLink, type HasFile, type Place } from "./paths";

export interface Code {
  text: string;
  language: string;
  /** Whether its closing fence has come. */
  closed: boolean;
}

/** A part that a component draws, in the place of an element marked `data-island`. */
export type Island = { code: Code } | { picture: string; name: string };
export type References = NonNullable<Env["references"]>;

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;
const OPTIONS = { html: false, linkify: true, breaks: true };

const markdown = new MarkdownIt(OPTIONS);
const outliner = new MarkdownIt(OPTIONS);
outliner.core.ruler.enableOnly(["normalize", "block"]);
const { escapeHtml } = markdown.utils;
// "main.py" and "README.md" are files far more often than they are hosts.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// `openLink` decides what an address may do.
markdown.validateLink = outliner.validateLink = () => true;

function openPlace({ path, line }: Place): string {
  const name = escapeHtml(path);
  return `<a role="link" tabindex="0" data-path="${name}" data-line="${line ?? ""}" title="Open ${name}">`;
}

function openLink(address: string): string {
  const place = placeOfLink(address);
  if (place) return openPlace(place);
  const href = SAFE_LINK.test(address) ? ` href="${escapeHtml(address)}" target="_blank" rel="noreferrer"` : "";
  return `<a${href} title="${escapeHtml(address)}">`;
}

function inLink(tokens: Token[], index: number): boolean {
  return tokens.findLast(({ tag }, at) => at < index && tag === "a")?.nesting === 1;
}

function island(tag: string, env: Env | undefined, part: Island): string {
  (env?.islands as Island[]).push(part);
  return `<${tag} data-island></${tag}>`;
}

function rule(name: string, draw: (token: Token, env: Env | undefined, linked: () => boolean) => string): void {
  markdown.renderer.rules[name] = (tokens, index, _, env) =>
    draw(tokens[index] as Token, env, () => inLink(tokens, index));
}

rule("link_open", (link) => openLink(String(link.attrGet("href"))));
rule("image", (image, env, linked) => {
  const address = String(image.attrGet("src"));
  const name = image.content || "untitled";
  const label = `Image: ${escapeHtml(name)}`;
  if (linked()) return label;
  const picture = /^data:image\/(?:png|jpeg|gif|webp);/.test(address) ? address : placeOfLink(address)?.path;
  return picture ? island("span", env, { picture, name }) : `${openLink(address)}${label}</a>`;
});
rule("code_inline", ({ content }, env, linked) => {
  const code = `<code>${escapeHtml(content)}</code>`;
  const place = placeOfCode(content, env?.hasFile as HasFile | undefined);
  return place && !linked() ? `${openPlace(place)}${code}</a>` : code;
});
for (const name of ["fence", "code_block"]) rule(name, (token, env) => island("div", env, { code: codeOf(token) }));
// A wide table scrolls, which the keyboard must be able to do too.
rule("table_open", () => '<table tabindex="0">');
// The content security policy forbids the style attribute that aligns a cell by default.
for (const name of ["th_open", "td_open"]) {
  rule(name, (cell) => {
    const align = String(cell.attrGet("style") ?? "").replace("text-align:", "");
    return `<${cell.tag}${align && ` align="${align}"`}>`;
  });
}
rule("task", ({ info }) => `<span class="task" role="img" aria-label="${info}"></span>`);

markdown.core.ruler.after("inline", "task", ({ tokens, Token }) => {
  tokens.forEach(({ children, content }, index) => {
    const [item, first] = [tokens[index - 2], children?.[0]];
    if (item?.type !== "list_item_open" || !first || !/^\[[ xX]\] /.test(content)) return;
    if (!first.content.startsWith(content.slice(0, 4))) return;
    first.content = first.content.slice(4);
    children?.unshift(Object.assign(new Token("task", "", 0), { info: content[1] === " " ? "To do" : "Done" }));
  });
});

export function codeOf({ content, info, map }: Token): Code {
  const text = content.replace(/\n$/, "");
  const lines = content ? text.split("\n").length : 0;
  return { text, language: /[\w+#.-]+/.exec(info)?.[0] ?? "", closed: !!map && map[1] - map[0] > lines + 1 };
}

/** The tokens of each top-level block, with nothing inline parsed, which is the costly part. */
export function outline(source: string, references: References): Token[][] {
  const blocks: Token[][] = [];
  for (const token of outliner.parse(source, { references })) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)?.push(token);
  }
  return blocks;
}

export function render(
  source: string,
  references: References = {},
  hasFile?: HasFile,
): { content: DocumentFragment; islands: Island[] } {
  const islands: Island[] = [];
  return { content: sanitise(markdown.render(source, { references, islands, hasFile })), islands };
}

const PLAIN_ATTRIBUTES = "align aria-label class data-island data-line data-path rel role start tabindex target title";
// An instance of its own, so that the rules are read once and not for each block.
const purifier = DOMPurify(window);
purifier.setConfig({
  ALLOWED_TAGS:
    "a blockquote br code div em h1 h2 h3 h4 h5 h6 hr li ol p s span strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["href", ...PLAIN_ATTRIBUTES.split(" ")],
  ADD_URI_SAFE_ATTR: PLAIN_ATTRIBUTES.split(" "),
  ALLOWED_URI_REGEXP: SAFE_LINK,
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
});

export function sanitise(html: string): DocumentFragment {
  return purifier.sanitize(html, { RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
}
