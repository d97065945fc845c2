// What is typed and not yet sent, by session. It lasts as long as the tab.
import { SvelteMap } from "svelte/reactivity";

const typed = new SvelteMap<string, string>();
const key = (id: string) => `splashdeck.draft.${id}`;

export function draftOf(id: string): string {
  return typed.get(id) ?? sessionStorage.getItem(key(id)) ?? "";
}

export function setDraft(id: string, text: string): void {
  typed.set(id, text);
  try {
    sessionStorage.setItem(key(id), text);
  } catch {
    // Too large to store. An older draft must not come back in its place.
    sessionStorage.removeItem(key(id));
  }
}
