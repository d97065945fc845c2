// How a transcript is divided. Parts are cut by id, so none shifts when entries come or go.

/** Entries that are drawn together. A page holds a whole number of groups. */
export const GROUP_ENTRIES = 5;
/** The height allowed for an entry that has never been drawn. */
export const ENTRY_PIXELS = 60;

/** The first id of an entry's group. */
export function groupOf(id: number): number {
  return id - ((id - 1) % GROUP_ENTRIES);
}

/** The ids from `first` to `last`, in runs of at most `size`. */
export function spans(first: number, last: number, size: number): { first: number; size: number }[] {
  return Array.from({ length: Math.ceil((last - first + 1) / size) }, (_, index) => {
    const start = first + index * size;
    return { first: start, size: Math.min(size, last - start + 1) };
  });
}
