// Which of a session's terminals this tab shows, if any.
import { deck } from "../lib/state/deck.svelte";
import { ofHost } from "../lib/state/host";

export class DockState {
  shown = $state(false);
  /** A new terminal is wanted. The pane opens it, since only that knows the size. */
  adding = $state(false);
  /** The keyboard is to go to the terminal. */
  focusing = $state(false);

  #chosen = $state<string | null>(null);
  #key: string;

  constructor(readonly session: string) {
    this.#key = ofHost(`splashdeck.terminal.${session}`);
    this.#chosen = sessionStorage.getItem(this.#key);
    this.shown = this.#chosen !== null && this.terminals.length > 0;
  }

  get terminals() {
    return deck.terminals.filter(({ session }) => session === this.session);
  }

  get current() {
    return this.terminals.find(({ id }) => id === this.#chosen) ?? this.terminals.at(-1);
  }

  show(id: string): void {
    this.shown = true;
    sessionStorage.setItem(this.#key, (this.#chosen = id));
  }

  add(): void {
    this.shown = this.adding = this.focusing = true;
  }

  hide(): void {
    this.shown = this.adding = this.focusing = false;
    sessionStorage.removeItem(this.#key);
  }

  toggle(): void {
    if (this.shown) {
      this.hide();
    } else if (this.current) {
      this.show(this.current.id);
      this.focusing = true;
    } else if (deck.online) {
      this.add();
    }
  }
}
