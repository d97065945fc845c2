// What the word at the caret asks to have completed, and the text that a choice makes of it.
import type { SlashCommand } from "../lib/api/types";

export interface Word {
  kind: "command" | "file";
  query: string;
  start: number;
  end: number;
}

/** No path is longer, so a huge draft is not searched at each key. */
const REACH = 1000;

export function wordAt(text: string, caret: number): Word | null {
  const before = text.slice(Math.max(0, caret - REACH), caret);
  const end = caret + text.slice(caret, caret + REACH).search(/\s|$/);
  if (before.length === caret && /^\/\S*$/.test(before)) {
    return { kind: "command", query: before.slice(1), start: 0, end };
  }
  const mention = /(?<![^\s(])@(?:"([^"\n]*)|([^\s"]*))$/.exec(before);
  return mention && { kind: "file", query: mention[1] ?? mention[2] ?? "", start: caret - mention[0].length, end };
}

/** A path is quoted unless it is plainly one word, with no end that could be taken for punctuation. */
export function mentionOf(path: string): string {
  return /^[\p{L}\p{N}_./+-]*[\p{L}\p{N}_/]$/u.test(path) ? `@${path}` : `@${JSON.stringify(path)}`;
}

export function completed(text: string, { start, end }: Word, insert: string): { text: string; caret: number } {
  const head = `${text.slice(0, start)}${insert} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}

/** Those that hold the query, the nearer to their start the better, and an exact match first. */
export function commandsLike(commands: SlashCommand[], query: string): SlashCommand[] {
  const place = ({ name }: SlashCommand) => name.toLowerCase().indexOf(query.toLowerCase());
  const rank = (command: SlashCommand) => (command.name === query ? -1 : place(command));
  return commands.filter((command) => place(command) >= 0).sort((a, b) => rank(a) - rank(b));
}
