// Unified hunks as numbered rows.

export interface Row {
  kind: "hunk" | "same" | "added" | "removed" | "remark";
  text: string;
  before?: number;
  after?: number;
}

const HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;

export function patchLines(patch: string): string[] {
  return patch ? patch.replace(/\n$/, "").split("\n") : [];
}

export function rowsOf(lines: string[]): Row[] {
  let before = 0;
  let after = 0;
  return lines.map((line): Row => {
    const header = HEADER.exec(line);
    if (header) {
      before = Number(header[1]);
      after = Number(header[2]);
      return { kind: "hunk", text: line };
    }
    const text = line.slice(1);
    if (line[0] === "+") return { kind: "added", text, after: after++ };
    if (line[0] === "-") return { kind: "removed", text, before: before++ };
    if (line[0] === " ") return { kind: "same", text, before: before++, after: after++ };
    return { kind: "remark", text: line.replace(/^\\ /, "") };
  });
}
