import { SvelteMap } from "svelte/reactivity";
import { ofHost } from "./host";

// What was written since the page loaded, by this tab or another. It stands in when the store is full or forbidden.
const written = new SvelteMap<string, string | null>();
addEventListener("storage", ({ key, newValue }) => (key === null ? written.clear() : written.set(key, newValue)));

/** Keys that begin with this hold the user's words, and go at sign-out. The others are preferences. */
export const PRIVATE = "splashdeck.private.";

let forgetful = false;

/** With history off, the user's words, whose names begin with `private.`, last only as long as the page. */
export function keepPrivate(keep: boolean): void {
  forgetful = !keep;
}

/** Has the browser ask first, however the page is left, if some of the user's words would be lost with it. */
export function guardUnsaved(event: Event): void {
  const isUnsaved = (key: string) => key.startsWith(PRIVATE) && written.get(key) && localStorage.getItem(key) === null;
  if ([...written.keys()].some(isUnsaved)) event.preventDefault();
}

export const forgetPrivate = (): void => forget((key) => key.startsWith(PRIVATE));
export const forgetHost = (host: string): void => forget((key) => key.endsWith(ofHost("", host)));

function forget(goes: (key: string) => boolean): void {
  for (const key of [...written.keys()].filter(goes)) written.delete(key);
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage).filter(goes)) storage.removeItem(key);
  }
}

function read(key: string): string | null {
  try {
    return written.has(key) ? (written.get(key) ?? null) : localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** An older value must not come back in place of one that does not fit. */
function keep(key: string, text: string): void {
  try {
    localStorage.setItem(key, text);
  } catch (error) {
    localStorage.removeItem(key);
    throw error;
  }
}

const kindOf = (value: unknown) => Object.prototype.toString.call(value);

/** A reactive value that the browser keeps, as text or else as JSON, for all its tabs. Assign a whole new value. */
export class Stored<T> {
  /** Whether the browser refused the last value, which then holds only until the page is left. */
  unsaved = $state(false);

  #key: string;
  #text: string | null = null;
  #value: T;

  /** What is stored gives way to `fallback` unless it is `valid`: by default, unless it is of the same kind. */
  constructor(
    name: string,
    private readonly fallback: T,
    private readonly valid = (value: unknown): boolean => fallback === null || kindOf(value) === kindOf(fallback),
  ) {
    // The user's words are always for one host.
    this.#key = `splashdeck.${name.startsWith("private.") ? ofHost(name) : name}`;
    this.#value = fallback;
  }

  get value(): T {
    const text = read(this.#key);
    if (text !== this.#text) [this.#text, this.#value] = [text, this.#parse(text)];
    return this.#value;
  }

  set value(value: T) {
    const text = this.#textOf(value);
    // A form that is blank again holds no words.
    this.#write(this.#key.startsWith(PRIVATE) && text === this.#textOf(this.fallback) ? null : text);
  }

  /** Back to the fallback, and out of the store. */
  clear(): void {
    this.#write(null);
  }

  #textOf(value: T): string {
    return typeof this.fallback === "string" ? String(value) : JSON.stringify(value);
  }

  #parse(text: string | null): T {
    try {
      const value = typeof this.fallback === "string" && text !== null ? text : JSON.parse(text ?? "");
      return this.valid(value) ? value : this.fallback;
    } catch {
      return this.fallback;
    }
  }

  #write(text: string | null): void {
    written.set(this.#key, text);
    try {
      if (text === null || (forgetful && this.#key.startsWith(PRIVATE))) localStorage.removeItem(this.#key);
      else keep(this.#key, text);
      this.unsaved = false;
    } catch {
      this.unsaved = true;
    }
  }
}
