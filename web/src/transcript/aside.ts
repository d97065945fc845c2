// Entries that a rewind has set aside, and which of them are folded away.
import type { Span } from "../lib/api/types";

export function spanOf(spans: readonly Span[], id: number): Span | undefined {
  return spans.find(({ first, last }) => first <= id && id <= last);
}

/** How many places of a run of entries are empty. A folded span keeps its first, for the line that stands for it. */
export function hiddenIn(folded: readonly Span[], { first, size }: { first: number; size: number }): number {
  const inside = (span: Span) => Math.min(span.last, first + size - 1) - Math.max(span.first + 1, first) + 1;
  return folded.reduce((sum, span) => sum + Math.max(inside(span), 0), 0);
}
