// Renders a growing message at a cost that does not grow with it.
import { blocksOf, type Block } from "./markdown";

/** Text is settled one window at a time, so an append parses at most this many characters again. */
export const WINDOW = 12_000;

export class MarkdownStream {
  #settled: string[][] = [];
  #source = "";
  /** Lines that reopen a code block or a table which a window's end cut through. */
  #carried = "";

  /** The HTML of each block, by section. Only the last section can still change, however the text arrived. */
  render(text: string): string[][] {
    if (text.slice(0, this.#source.length) !== this.#source) {
      this.#settled = [];
      this.#source = this.#carried = "";
    }
    while (text.length - this.#source.length > WINDOW) this.#settle(text);
    return [...this.#settled, blocksOf(this.#carried + text.slice(this.#source.length)).map(({ html }) => html)];
  }

  #settle(text: string): void {
    const start = this.#source.length;
    const window = this.#carried + wholeLines(text.slice(start, start + WINDOW));
    const lines = window.split(/(?<=\n|\r(?!\n))/);
    const blocks = blocksOf(window);
    const last = blocks.at(-1);
    const upToLast = lines.slice(0, lastBoundary(blocks)).join("").length;
    const clean = upToLast > this.#carried.length;
    const end = clean ? upToLast : window.length;
    // Within a list, the cut falls before an item. Elsewhere the blocks stand as they were parsed.
    const done = !clean ? blocks : blocks.length > 1 ? blocks.slice(0, -1) : blocksOf(window.slice(0, end));
    this.#settled.push(done.map(({ html }) => html));
    this.#source = text.slice(0, start + end - this.#carried.length);
    this.#carried = clean || !last ? "" : reopening(last, lines);
  }
}

function wholeLines(text: string): string {
  return text.slice(0, text.lastIndexOf("\n") + 1 || text.lastIndexOf(" ") + 1 || text.length);
}

/** The line on which the last block starts or, if a list is the only block, its last item. */
function lastBoundary(blocks: Block[]): number {
  const tokens = blocks.at(-1)?.tokens ?? [];
  const item = tokens.findLast(({ type, level }) => type === "list_item_open" && level === 1);
  return ((blocks.length === 1 && item) || tokens[0])?.map?.[0] ?? 0;
}

function reopening({ tokens: [first] }: Block, lines: string[]): string {
  if (!first?.map || first.map[1] < lines.length) return "";
  const from = first.map[0];
  const closed =
    first.type === "fence" &&
    lines.length > from + 1 &&
    new RegExp(`^ {0,3}${first.markup}+\\s*$`).test(lines.at(-1) ?? "");
  const length = first.type === "table_open" ? 2 : first.type === "fence" && !closed ? 1 : 0;
  const opening = lines.slice(from, from + length).join("");
  return opening.length < WINDOW / 2 ? opening : "";
}
