// Cuts a growing message into blocks, at a cost that does not grow with it.
import type { Token } from "markdown-it";
import { codeOf, outline, type Code, type References } from "./markdown";

/** Text is settled one window at a time, so an append reads at most this many characters again. */
export const WINDOW = 12_000;
const SECTION_CHARS = 1500;

/** The source of a paragraph, a list and so on, or a fenced block of code. */
export type Block = string | Code;

export class MarkdownStream {
  #settled: Block[] = [];
  #source = "";
  #references: References = {};
  /** Lines that reopen a code block or a table which a window's end cut through. */
  #carried = "";
  /** What came before the cut, of such a code block. */
  #code = "";

  /** Does some of the work of reading a text that has grown by much. True once little is left for `read`. */
  catchUp(text: string, ms: number): boolean {
    const deadline = performance.now() + ms;
    if (text.slice(0, this.#source.length) !== this.#source) {
      this.#settled = [];
      this.#references = {};
      this.#source = this.#carried = this.#code = "";
    }
    while (text.length - this.#source.length > WINDOW) {
      if (performance.now() > deadline) return false;
      this.#settle(text);
    }
    return true;
  }

  /** The result is the same however the text arrived. */
  read(text: string): { blocks: Block[]; references: References } {
    this.catchUp(text, Infinity);
    const rest = this.#carried + text.slice(this.#source.length);
    const references = { ...this.#references };
    return { blocks: [...this.#settled, ...this.#blocks(outline(rest, references), linesOf(rest))], references };
  }

  #settle(text: string): void {
    const start = this.#source.length;
    const window = this.#carried + wholeLines(text.slice(start, start + WINDOW));
    const lines = linesOf(window);
    const blocks = outline(window, this.#references);
    const before = lines.slice(0, lastBoundary(blocks));
    const clean = before.join("").length > this.#carried.length;
    const end = clean ? before.join("").length : window.length;
    const first = blocks.at(-1)?.[0];
    const carried = clean || !first ? "" : reopening(first, lines);
    if (carried && first?.type === "fence") {
      this.#code += first.content;
    } else {
      this.#settled.push(...this.#blocks(blocks, clean ? before : lines));
      this.#code = "";
    }
    this.#source = text.slice(0, start + end - this.#carried.length);
    this.#carried = carried;
  }

  /** Those blocks, or parts of them, that lie within `lines`. */
  #blocks(blocks: Token[][], lines: string[]): Block[] {
    return blocks.flatMap(([first], index): Block[] => {
      if (!first?.map || first.map[0] >= lines.length) return [];
      if (first.type !== "fence") return [lines.slice(...first.map).join("")];
      const code = codeOf(first);
      return [index || !this.#code ? code : { ...code, text: (this.#code + first.content).replace(/\n$/, "") }];
    });
  }
}

function sizeOf(block: Block): number {
  return (typeof block === "string" ? block : block.text).length;
}

/** Groups blocks to be drawn together. A block stays in its section however much follows it. */
export function sectionsOf(blocks: Block[]): { blocks: Block[]; size: number }[] {
  const sections = [];
  let section;
  for (const block of blocks) {
    if (!section || section.size >= SECTION_CHARS) sections.push((section = { blocks: [] as Block[], size: 0 }));
    section.blocks.push(block);
    // Even the shortest block takes a line.
    section.size += Math.max(sizeOf(block), 80);
  }
  return sections;
}

/** Without a last line of bare marks, whose meaning the next characters decide: `-` would make a heading for a moment. */
export function withoutLooseEnd(text: string): string {
  const start = text.lastIndexOf("\n") + 1;
  return /^[-=*#|:~` ]+$/.test(text.slice(start)) ? text.slice(0, start) : text;
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

function wholeLines(text: string): string {
  return text.slice(0, text.lastIndexOf("\n") + 1 || text.lastIndexOf(" ") + 1 || text.length);
}

/** The line on which the last block starts or, if a list is the only block, its last item. */
function lastBoundary(blocks: Token[][]): number {
  const tokens = blocks.at(-1) ?? [];
  const item = tokens.findLast(({ type, level }) => type === "list_item_open" && level === 1);
  return ((blocks.length === 1 && item) || tokens[0])?.map?.[0] ?? 0;
}

function reopening(first: Token, lines: string[]): string {
  if (!first.map || first.map[1] < lines.length) return "";
  const length = first.type === "table_open" ? 2 : first.type === "fence" && !codeOf(first).closed ? 1 : 0;
  const opening = lines.slice(first.map[0], first.map[0] + length).join("");
  return opening.length < WINDOW / 2 ? opening : "";
}
