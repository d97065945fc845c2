// Ties comments to the rows of a diff.
import type { Comment } from "../lib/api/types";
import type { Row } from "../lib/text/diff";

export type Anchor = Pick<Comment, "side" | "start" | "lines">;

const MOST_LINES = 200;

export const numberOn = (side: Anchor["side"], row: Row | undefined) => (side === "old" ? row?.before : row?.after);

/** The lines between two rows, on one side. They stop short of lines that are not shown. */
export function anchorOf(rows: Row[], from: number, to: number): Anchor | undefined {
  const kinds = [rows[from]?.kind, rows[to]?.kind];
  const side = kinds.includes("removed") && !kinds.includes("added") ? "old" : "new";
  const step = to < from ? -1 : 1;
  const found: Row[] = [];
  for (let at = from; at !== to + step && found.length < MOST_LINES; at += step) {
    const row = rows[at];
    if (!row || row.kind === "hunk") break;
    if (numberOn(side, row)) found.push(row);
  }
  if (step < 0) found.reverse();
  const start = numberOn(side, found[0]);
  return start ? { side, start, lines: found.map((row) => row.text) } : undefined;
}

/** The places of the rows that have an anchor's lines, the nearest to number `near`. Empty if none is shown. */
export function placesOf(rows: Row[], { side, start, lines }: Anchor, near = start): number[] {
  let best: number[] = [];
  let distance = Infinity;
  rows.forEach((first, place) => {
    const number = numberOn(side, first);
    if (!number || first.text !== lines[0] || Math.abs(number - near) >= distance) return;
    const places: number[] = [];
    for (let at = place; places.length < lines.length; at++) {
      const row = rows[at];
      if (!row || row.kind === "hunk") return;
      if (!numberOn(side, row)) continue;
      if (row.text !== lines[places.length]) return;
      places.push(at);
    }
    [best, distance] = [places, Math.abs(number - near)];
  });
  return best;
}

export function linesLabel({ side, start, lines }: Anchor): string {
  const range = lines.length === 1 ? `line ${start}` : `lines ${start}–${start + lines.length - 1}`;
  return side === "old" ? `old ${range}` : range;
}
