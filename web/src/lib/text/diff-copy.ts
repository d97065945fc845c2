// A selection in a diff as plain code. It is taken from the rows, since the page has only some, with marks in them.
import { isCode, type Line } from "./diff";

export interface Point {
  line: number;
  /** In code points. */
  offset: number;
}

/** In a split, only one side is copied. */
export function codeBetween(lines: Line[], side: number, from: Point, to: Point): string {
  const texts: string[] = [];
  for (let at = from.line; at <= to.line; at++) {
    const row = lines[at]?.[lines[at]?.length === 2 ? side : 0];
    if (!row || !isCode(row)) continue;
    const [start, end] = [at === from.line ? from.offset : 0, at === to.line ? to.offset : Infinity];
    texts.push(start || end < Infinity ? [...row.text].slice(start, end).join("") : row.text);
  }
  return texts.join("\n");
}

export function pointOf(node: Node | null, offset: number, side: number): Point | undefined {
  const line = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>("[data-line]");
  if (!node || !line) return undefined;
  const cells = line.querySelectorAll("[data-code]");
  const code = cells[cells.length === 2 ? side : 0];
  const range = new Range();
  if (code) {
    range.selectNodeContents(code);
    const order = range.comparePoint(node, offset);
    if (order > 0) return { line: Number(line.dataset.line), offset: Infinity };
    if (order < 0) range.collapse(true);
    else range.setEnd(node, offset);
  }
  const before = range.cloneContents();
  // A mark spells out the name of one character.
  for (const mark of before.querySelectorAll("mark")) mark.replaceWith("?");
  return { line: Number(line.dataset.line), offset: [...(before.textContent ?? "")].length };
}
