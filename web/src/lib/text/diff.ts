// Unified hunks as numbered rows, and those as the lines of a layout.

/** Unchanged lines that a patch leaves out, by the numbers of the first. */
export interface Gap {
  before: number;
  after: number;
  count: number;
}

export interface Row {
  kind: "hunk" | "same" | "added" | "removed" | "remark";
  text: string;
  before?: number;
  after?: number;
  gap?: Gap;
}

/** One row across the whole width, or a row for each side of a split. */
export type Line = [Row] | [Row | undefined, Row | undefined];

const HEADER = /^@@(?: -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@|$)/;

export function patchLines(patch: string): string[] {
  return patch ? patch.replace(/\n$/, "").split("\n") : [];
}

/** Lines that come before any header are numbered from `before` and `after`. */
export function rowsOf(lines: string[], before = 0, after = 0): Row[] {
  // Both are NaN in a hunk whose place in the file is unknown.
  const known = (number: number) => (Number.isNaN(number) ? undefined : number);
  return lines.map((line): Row => {
    const header = line[0] === "@" && HEADER.exec(line);
    if (header) {
      before = Number(header[1]);
      after = Number(header[2]);
      return { kind: "hunk", text: header[1] ? line : "A passage of the file" };
    }
    const text = line.slice(1);
    if (line[0] === "+") return { kind: "added", text, after: known(after++) };
    if (line[0] === "-") return { kind: "removed", text, before: known(before++) };
    if (line[0] === " ") return { kind: "same", text, before: known(before++), after: known(after++) };
    return { kind: "remark", text: line.replace(/^\\ /, "") };
  });
}

export const isCode = (row: Row | undefined): boolean => row?.kind === "same" || isChange(row);
export const isChange = (row: Row | undefined): boolean => row?.kind === "added" || row?.kind === "removed";

/**
 * Puts the lines that are `known` between the hunks, and a row with a gap for each stretch that is still missing.
 * `known` has patch lines by their old numbers, which later edits do not move. `total` counts the new side's lines.
 */
export function withContext(rows: Row[], known: ReadonlyMap<number, string[]>, total = 0): Row[] {
  const result: Row[] = [];
  let [before, after] = [1, 1];

  function fill(end: number, heading: string) {
    let gap: Row | undefined;
    for (; after < end; before++, after++) {
      const lines = known.get(before);
      if (lines) {
        result.push(...rowsOf(lines, before, after));
        gap = undefined;
      } else if (gap?.gap) gap.gap.count++;
      else result.push((gap = { kind: "hunk", text: "", gap: { before, after, count: 1 } }));
    }
    if (gap) gap.text = heading;
  }

  for (const row of rows) {
    const header = row.kind === "hunk" && HEADER.exec(row.text);
    if (header) fill(Number(header[2]), row.text.slice(header[0].length).trim());
    else result.push(row);
    if (row.before) before = row.before + 1;
    if (row.after) after = row.after + 1;
  }
  fill(total + 1, "");
  return result;
}

/** Each removed row beside the added row that takes its place. */
export function sideBySide(rows: Row[]): Line[] {
  const lines: Line[] = [];
  let sides: [(Row | undefined)[], (Row | undefined)[]] = [[], []];
  let side = 0;

  function flush() {
    const [left, right] = sides;
    for (let at = 0; at < Math.max(left.length, right.length); at++) {
      // A remark keeps its place under its line, and has a line of its own.
      if (left[at]?.kind === "remark" && isCode(right[at])) right.splice(at, 0, undefined);
      if (right[at]?.kind === "remark" && isCode(left[at])) left.splice(at, 0, undefined);
      lines.push([left[at], right[at]]);
    }
    if (left.length || right.length) sides = [[], []];
  }

  for (const row of rows) {
    if (row.kind === "removed" && sides[1].length) flush();
    if (isChange(row)) sides[(side = Number(row.kind === "added"))]?.push(row);
    else if (row.kind === "remark" && sides[side]?.length) sides[side]?.push(row);
    else {
      flush();
      lines.push(row.kind === "same" ? [row, row] : [row]);
    }
  }
  flush();
  return lines;
}

/** Whether every line ends in CR LF, so that marking each would say nothing. */
export function isAllCrlf(rows: Row[]): boolean {
  const ended = rows.filter((row, at) => isCode(row) && rows[at + 1]?.kind !== "remark");
  return ended.length > 0 && ended.every((row) => row.text.endsWith("\r"));
}
