// The loaded parts of a conversation, and how patches change them.
import type { AgentRequest, Entry, Page, Patched, SessionView } from "../api/types";

/** As many as the daemon sends at once. */
export const PAGE_ENTRIES = 200;
const NEWEST_ENTRIES = 2 * PAGE_ENTRIES;

/** `entries` are the newest, with none missing. */
export interface Transcript extends Page {
  /** Entries from before those, in order, of the pages that are being read. */
  older: Entry[];
  pending: AgentRequest[];
  patch: number;
}

/** Ids count up from 1, so an id tells its page. */
export function pageOf(id: number): number {
  return Math.floor((id - 1) / PAGE_ENTRIES);
}

/** What is known from `earlier` stays as older entries, so that a reader keeps their place. */
export function transcriptOf(
  { page, pending, patch }: Pick<SessionView, "page" | "pending" | "patch">,
  earlier: Transcript | null = null,
): Transcript {
  const known = earlier ? [...earlier.older, ...earlier.entries] : [];
  return { ...page, older: known.filter(({ id }) => id < (page.entries[0]?.id ?? 0)), pending, patch };
}

/** Gives null if a patch was missed. Entries that the patch leaves alone keep their identity. */
export function fold(transcript: Transcript, { number, edits }: Pick<Patched, "number" | "edits">): Transcript | null {
  if (number <= transcript.patch) return transcript;
  if (number !== transcript.patch + 1) return null;
  const [entries, older] = [[...transcript.entries], [...transcript.older]];
  let { pending } = transcript;
  for (const edit of edits) {
    const id = edit.type === "put" ? edit.entry.id : edit.id;
    const list = transcript.more && id < (entries[0]?.id ?? 0) ? older : entries;
    const index = list.findLastIndex((entry) => entry.id <= id);
    const found = list[index];
    if (edit.type === "append") {
      if (found?.id === id && found.type === "message") list[index] = { ...found, text: found.text + edit.text };
      continue;
    }
    pending = withAnswer(pending, edit.entry);
    if (found?.id === id) list[index] = edit.entry;
    else if (list === entries) list.splice(index + 1, 0, edit.entry);
  }
  return { entries, older, more: transcript.more, pending, patch: number };
}

function withAnswer(pending: AgentRequest[], entry: Entry): AgentRequest[] {
  if (entry.type !== "permission" && entry.type !== "question") return pending;
  const others = pending.filter(({ id }) => id !== entry.id);
  return entry.state === "pending" ? [...others, entry].sort((a, b) => a.id - b.id) : others;
}

export function withOlder(transcript: Transcript, page: Page): Transcript {
  const fresh = page.entries.filter(({ id }) => id < (transcript.entries[0]?.id ?? 0));
  const byId = new Map([...transcript.older, ...fresh].map((entry) => [entry.id, entry]));
  return { ...transcript, older: [...byId.values()].sort((a, b) => a.id - b.id) };
}

/** Lets go of all but the newest entries and the pages that are being read. */
export function trimmed(transcript: Transcript, reading: ReadonlySet<number>): Transcript {
  const excess = transcript.entries.slice(0, -NEWEST_ENTRIES);
  return {
    ...transcript,
    older: [...transcript.older, ...excess].filter(({ id }) => reading.has(pageOf(id))),
    entries: excess.length ? transcript.entries.slice(excess.length) : transcript.entries,
    more: transcript.more || excess.length > 0,
  };
}

/** Whether files may have changed: a tool call or a turn is over. */
export function endsWork({ edits }: Patched): boolean {
  return edits.some((edit) => {
    if (edit.type !== "put") return false;
    const { entry } = edit;
    return entry.type === "turn_end" || (entry.type === "tool" && !["pending", "in_progress"].includes(entry.status));
  });
}
