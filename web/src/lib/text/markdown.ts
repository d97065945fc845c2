// Markdown from an agent. Raw HTML stays text, nothing loads by itself, and only web and mail links work.
import DOMPurify from "dompurify";
import MarkdownIt, { type Token } from "markdown-it";

const SAFE_LINK = /^(?:https?:\/\/|mailto:)/i;

const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
// "main.py" and "README.md" are files far more often than they are hosts.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

function openLink(address: string): string {
  const href = SAFE_LINK.test(address) ? ` href="${escapeHtml(address)}" target="_blank" rel="noreferrer"` : "";
  return `<a${href} title="${escapeHtml(address)}">`;
}

const { rules } = markdown.renderer;
rules.link_open = (tokens, index) => openLink(String(tokens[index]?.attrGet("href")));
rules.image = (tokens, index) => {
  const image = tokens[index];
  return `${openLink(String(image?.attrGet("src")))}Image: ${escapeHtml(image?.content || "untitled")}</a>`;
};
// The content security policy forbids the style attribute that aligns a cell by default.
rules.th_open = rules.td_open = (tokens, index) => {
  const cell = tokens[index];
  const align = String(cell?.attrGet("style") ?? "").replace("text-align:", "");
  return `<${cell?.tag}${align && ` align="${align}"`}>`;
};

export interface Block {
  tokens: Token[];
  /** Unsanitised: it reaches the page only through `sanitise`. */
  html: string;
}

/** A text's top-level blocks: paragraphs, lists, code and so on. */
export function blocksOf(source: string): Block[] {
  const groups: Token[][] = [];
  for (const token of markdown.parse(source, {})) {
    if (token.level === 0 && token.nesting >= 0) groups.push([]);
    groups.at(-1)?.push(token);
  }
  return groups.map((tokens) => ({ tokens, html: markdown.renderer.render(tokens, markdown.options, {}) }));
}

export function sanitise(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS:
      "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul".split(" "),
    ALLOWED_ATTR: ["align", "class", "href", "rel", "start", "target", "title"],
    ADD_URI_SAFE_ATTR: ["align", "rel", "start", "target"],
    ALLOWED_URI_REGEXP: SAFE_LINK,
    RETURN_DOM_FRAGMENT: true,
  });
  return fragment ?? new DocumentFragment();
}
