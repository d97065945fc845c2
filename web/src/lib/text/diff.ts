// Unified hunks as numbered rows.

export interface Row {
  kind: "hunk" | "same" | "added" | "removed" | "remark";
  text: string;
  before?: number;
  after?: number;
}

const HEADER = /^@@(?: -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@|$)/;

export function patchLines(patch: string): string[] {
  return patch ? patch.replace(/\n$/, "").split("\n") : [];
}

export function rowsOf(lines: string[]): Row[] {
  // Both are NaN in a hunk whose place in the file is unknown.
  let before = 0;
  let after = 0;
  const known = (number: number) => (Number.isNaN(number) ? undefined : number);
  return lines.map((line): Row => {
    const header = HEADER.exec(line);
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
