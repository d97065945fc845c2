// The loaded part of a conversation, and how patches change it.
import type { AgentRequest, Entry, Page, Patched, SessionView } from "../api/types";

export interface Transcript extends Page {
  pending: AgentRequest[];
  patch: number;
}

export function transcriptOf({ page, pending, patch }: Pick<SessionView, "page" | "pending" | "patch">): Transcript {
  return { ...page, pending, patch };
}

/** Gives null if a patch was missed. Entries that the patch leaves alone keep their identity. */
export function fold(transcript: Transcript, { number, edits }: Pick<Patched, "number" | "edits">): Transcript | null {
  if (number <= transcript.patch) return transcript;
  if (number !== transcript.patch + 1) return null;
  const entries = [...transcript.entries];
  let { pending } = transcript;
  for (const edit of edits) {
    const id = edit.type === "put" ? edit.entry.id : edit.id;
    const index = entries.findLastIndex((entry) => entry.id <= id);
    const found = entries[index];
    if (edit.type === "append") {
      if (found?.id === id && found.type === "message") entries[index] = { ...found, text: found.text + edit.text };
      continue;
    }
    pending = withAnswer(pending, edit.entry);
    if (found?.id === id) entries[index] = edit.entry;
    else if (found || !transcript.more) entries.splice(index + 1, 0, edit.entry);
  }
  return { entries, more: transcript.more, pending, patch: number };
}

function withAnswer(pending: AgentRequest[], entry: Entry): AgentRequest[] {
  if (entry.type !== "permission" && entry.type !== "question") return pending;
  const others = pending.filter(({ id }) => id !== entry.id);
  return entry.state === "pending" ? [...others, entry].sort((a, b) => a.id - b.id) : others;
}

/** Ignores a page that no longer joins on, because the transcript was loaded afresh since it was asked for. */
export function withOlder(transcript: Transcript, before: number, page: Page): Transcript {
  if (transcript.entries[0]?.id !== before) return transcript;
  return { ...transcript, entries: [...page.entries, ...transcript.entries], more: page.more };
}

/** Whether files may have changed: a tool call or a turn is over. */
export function endsWork({ edits }: Patched): boolean {
  return edits.some((edit) => {
    if (edit.type !== "put") return false;
    const { entry } = edit;
    return entry.type === "turn_end" || (entry.type === "tool" && !["pending", "in_progress"].includes(entry.status));
  });
}
