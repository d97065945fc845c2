// Walking through earlier prompts. Place 0 is the user's own draft, and an edit stays at the place where it was made.
import type { Draft } from "../lib/state/drafts.svelte";

export class History {
  #texts: string[] = [];
  #place = 0;
  #loaded = false;

  constructor(
    private readonly draft: Pick<Draft, "content" | "update">,
    private readonly load: () => Promise<string[]>,
  ) {
    this.restart();
  }

  get walking(): boolean {
    return this.#place > 0;
  }

  /** Forgets the walk. A draft that is still set aside, as after a reload, is one step down. */
  restart(): void {
    const { text, aside } = this.draft.content;
    this.#texts = aside ? [aside, text] : [text];
    this.#place = this.#texts.length - 1;
    this.#loaded = false;
  }

  /** Like `newer`, it says whether there was a place to go to. */
  async older(): Promise<boolean> {
    if (!this.#loaded) {
      const { text } = this.draft.content;
      const prompts = await this.load();
      if (this.draft.content.text !== text) return false;
      if (!this.#loaded) this.#texts = this.#texts.concat(prompts.filter((prompt) => prompt !== text));
      this.#loaded = true;
    }
    return this.#go(this.#place + 1);
  }

  newer(): boolean {
    return this.#go(this.#place - 1);
  }

  home(): void {
    // Another tab may have begun the walk.
    if (!this.walking) this.restart();
    this.#go(0);
  }

  #go(place: number): boolean {
    if (place < 0 || place >= this.#texts.length) return false;
    if (!this.walking && this.draft.content.aside) return false;
    this.#texts[this.#place] = this.draft.content.text;
    this.#place = place;
    this.draft.update({ text: this.#texts[place], aside: place ? this.#texts[0] : "" });
    return true;
  }
}
