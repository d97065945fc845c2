// The rows of the file tree, and what keys do among them.
import type { FolderEntry, Listing, Problem } from "../lib/api/types";

export interface Row extends FolderEntry {
  path: string;
  level: number;
  /** Among its siblings, from 1. */
  place: number;
  siblings: number;
  open: boolean;
  /** The row is no file, and its name says why some are missing. */
  remark?: boolean;
}

export type Move = { to: Row | undefined } | { toggle: Row };

const PAGE = 15;

/** `extra` are the session's other folders, which follow the entries of its own. */
export function rowsOf(
  listings: ReadonlyMap<string, Listing | Problem>,
  unfolded: ReadonlySet<string>,
  extra: readonly string[],
): Row[] {
  const plain = { folder: false, link: false, ignored: false };

  function inside(folder: string, level: number): Row[] {
    const listing = listings.get(folder);
    if (!listing) return [];
    const entries = "entries" in listing ? listing.entries : [];
    const named = [...entries, ...(folder ? [] : extra.map((name) => ({ ...plain, name, folder: true })))];
    // Two names may look the same once redacted.
    const byPath = new Map<string, FolderEntry & Pick<Row, "remark">>(
      named.map((entry) => [folder ? `${folder}/${entry.name}` : entry.name, entry]),
    );
    const remark = remarkOn(listing);
    if (remark) byPath.set(`${folder}/`, { ...plain, name: remark, remark: true });
    return [...byPath].flatMap(([path, entry], index) => {
      const row = {
        ...entry,
        path,
        level,
        place: index + 1,
        siblings: byPath.size,
        open: entry.folder && unfolded.has(path),
      };
      return row.open ? [row, ...inside(path, level + 1)] : [row];
    });
  }

  return inside("", 1);
}

function remarkOn(listing: Listing | Problem): string {
  if ("message" in listing) return listing.message;
  if (listing.clipped) return `Only the first ${listing.entries.length.toLocaleString("en")} are listed.`;
  return listing.entries.length ? "" : "Empty";
}

export function moveFor(key: string, rows: readonly Row[], index: number): Move | undefined {
  const row = rows[index];
  if (!row) return undefined;
  const next = rows[index + 1];
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE,
    PageUp: -PAGE,
    Home: -Infinity,
    End: Infinity,
  };
  if (steps[key]) return { to: rows[Math.min(Math.max(index + steps[key], 0), rows.length - 1)] };
  if (key === "Enter" || key === " ") return { toggle: row };
  if (key === "ArrowRight") {
    return row.folder && !row.open ? { toggle: row } : { to: next && next.level > row.level ? next : row };
  }
  if (key !== "ArrowLeft") return undefined;
  return row.open ? { toggle: row } : { to: rows.findLast((other, at) => at < index && other.level < row.level) };
}

/** The row whose name begins with what was typed. A single letter moves on from the present row. */
export function rowNamed(typed: string, rows: readonly Row[], index: number): Row | undefined {
  const start = index + (typed.length === 1 ? 1 : 0);
  return [...rows.slice(start), ...rows.slice(0, start)].find(
    (row) => !row.remark && row.name.toLowerCase().startsWith(typed.toLowerCase()),
  );
}
