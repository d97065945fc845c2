// What is drawn inside a row of a diff: syntax colours, and the words that changed.
import { diffArrays } from "diff";
import { colour, type Token } from "./colour";
import { isChange, isCode, type Row } from "./diff";

export type Span = [start: number, end: number];
export interface Piece extends Token {
  changed: boolean;
}

const LONGEST_COMPARED = 1000;
const MOST_EDITS = 60;
/** Lines that share less than this are different lines, and marking their words would be noise. */
const LEAST_SHARED = 0.35;
const MOST_PAIRED = 200;
const PASSAGE_ROWS = 400;
const WORDS = /[\p{L}\p{N}\p{M}_]+|[ \t]+|[^]/gu;

/** The stretches of each text that the other lacks. */
export function changedWords(before: string, after: string): [Span[], Span[]] {
  const spans: [Span[], Span[]] = [[], []];
  if (Math.max(before.length, after.length) > LONGEST_COMPARED) return spans;
  const parts = diffArrays(before.match(WORDS) ?? [], after.match(WORDS) ?? [], { maxEditLength: MOST_EDITS });
  const at: [number, number] = [0, 0];
  let shared = 0;
  for (const part of parts ?? []) {
    const text = part.value.join("");
    const changed = part.added || part.removed;
    if (!changed) shared += text.trim().length;
    for (const side of [0, 1] as const) {
      if (side ? part.removed : part.added) continue;
      const last = spans[side].at(-1);
      const start = at[side];
      at[side] += text.length;
      if (changed && last && !(side ? after : before).slice(last[1], start).trim()) last[1] = at[side];
      else if (changed) spans[side].push([start, at[side]]);
    }
  }
  return shared >= LEAST_SHARED * Math.min(before.trim().length, after.trim().length) && shared ? spans : [[], []];
}

/** Cuts the tokens where a span begins or ends. */
export function piecesOf(tokens: Token[], spans: Span[]): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  for (const { text, kind } of tokens) {
    const end = start + text.length;
    for (let at = start; at < end;) {
      const span = spans.find(([, spanEnd]) => spanEnd > at);
      const changed = span !== undefined && span[0] <= at;
      const next = Math.min(end, span?.[changed ? 1 : 0] ?? end);
      pieces.push({ text: text.slice(at - start, next - start), kind, changed });
      at = next;
    }
    start = end;
  }
  return pieces;
}

/** Works on a row only when it is drawn, so that a long diff costs no more than a short one. */
export class Marks {
  #places = new Map<Row, number>();
  #passages = new Map<number, Promise<Map<Row, Token[]>>>();

  constructor(
    private readonly rows: Row[],
    private readonly language: string | undefined,
  ) {
    rows.forEach((row, at) => this.#places.set(row, at));
  }

  placeOf(row: Row): number {
    return this.#places.get(row) ?? -1;
  }

  words(row: Row): Span[] {
    const partner = isChange(row) && this.#partner(row);
    if (!partner) return [];
    return row.kind === "added" ? changedWords(partner.text, row.text)[1] : changedWords(row.text, partner.text)[0];
  }

  async tokens(row: Row): Promise<Token[] | undefined> {
    const place = this.placeOf(row);
    if (!this.language || place < 0) return undefined;
    let start = place;
    while (start % PASSAGE_ROWS && this.rows[start]?.kind !== "hunk") start--;
    if (!this.#passages.has(start)) this.#passages.set(start, this.#colour(start));
    return (await this.#passages.get(start))?.get(row);
  }

  /** Each side by itself, since the two together are not a program. */
  async #colour(start: number): Promise<Map<Row, Token[]>> {
    let end = start + 1;
    while (end % PASSAGE_ROWS && this.rows[end] && this.rows[end]?.kind !== "hunk") end++;
    const passage = this.rows.slice(start, end).filter(isCode);
    const found = new Map<Row, Token[]>();
    for (const other of passage.some((row) => row.kind === "removed") ? ["added", "removed"] : ["removed"]) {
      const side = passage.filter((row) => row.kind !== other);
      const lines = await colour(side.map((row) => row.text).join("\n"), this.language);
      side.forEach((row, at) => lines?.[at] && found.set(row, lines[at]));
    }
    return found;
  }

  /** The row at the same place in the other half of its change, as a split shows them. */
  #partner(row: Row): Row | undefined {
    const place = this.placeOf(row);
    const holds = (at: number) => Math.abs(at - place) < MOST_PAIRED && isChanged(this.rows[at]);
    let [start, end] = [place, place];
    while (holds(start - 1)) start--;
    while (holds(end + 1)) end++;
    if (isChanged(this.rows[start - 1])) return undefined;
    const block = this.rows.slice(start, end + 1).filter(isChange);
    const rank = block.filter(({ kind }) => kind === row.kind).indexOf(row);
    return block.filter(({ kind }) => kind !== row.kind)[rank];
  }
}

const isChanged = (row: Row | undefined) => isChange(row) || row?.kind === "remark";
