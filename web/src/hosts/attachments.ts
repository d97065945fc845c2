// A far host's attachments, which the page only ever shows as a plain picture or saves.
import { download } from "../lib/download";
import { deck } from "../lib/state/deck.svelte";

const KEPT_CHARS = 32 * 2 ** 20;

/** A transcript draws an entry anew each time that it comes into view. */
const kept = new Map<string, string>();

/** Under this type a browser decodes any plain picture by its content, and never SVG. */
export async function picture(id: string): Promise<string> {
  const source = kept.get(id) ?? `data:image/png;base64,${(await deck.call("attachments/get", { id })).data}`;
  kept.delete(id);
  kept.set(id, source);
  let chars = 0;
  for (const [other, { length }] of [...kept].reverse()) if ((chars += length) > KEPT_CHARS) kept.delete(other);
  return source;
}

export async function save(id: string, name: string): Promise<void> {
  const text = atob((await deck.call("attachments/get", { id })).data);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  download(name, bytes);
}
