// What a notification says of an item.
import { LOOKS, OF_NEED, type Attention, type Session } from "../lib/api/types";
import { titleOf } from "../lib/status";
import { reveal } from "../lib/text/visible";

/** A notification's words. The system may keep them, so without `history` they tell nothing of the conversation. */
export function noticeOf(
  session: Pick<Session, "title" | "agent_name">,
  item: Pick<Attention, "kind" | "text">,
  history: boolean,
  host = "",
): { title: string; body: string } {
  const what = `${host && `${host} · `}${session.agent_name} · ${LOOKS[OF_NEED[item.kind]].label}`;
  if (!history) return { title: "Splashdeck", body: plain(what) };
  return { title: plain(titleOf(session)), body: plain(`${what}: ${item.text}`) };
}

function plain(text: string): string {
  return reveal(text.replace(/\s+/g, " "))
    .map((part, index) => (index % 2 ? "\ufffd" : part))
    .join("");
}
