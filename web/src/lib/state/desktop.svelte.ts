// The native window around the page, if there is one. Its script (desktop/bridge.js) arrives after ours.
import { Stored } from "./stored.svelte";

interface Bridge {
  /** Null if the user chose none. */
  chooseFolder?: (start: string) => Promise<string | null>;
}

const find = () => (globalThis as { splashdeckWindow?: Bridge }).splashdeckWindow?.chooseFolder;

class Desktop {
  chooseFolder = $state.raw(find());

  #begun = new Stored("window-begun", false);

  /** Calls `begin` the first time that the page finds itself in a window. */
  once(begin: () => void): void {
    if (!this.isWindow || this.#begun.value) return;
    this.#begun.value = true;
    begin();
  }

  get isWindow(): boolean {
    return this.chooseFolder !== undefined;
  }
}

export const desktop = new Desktop();
addEventListener("splashdeck-window", () => (desktop.chooseFolder = find()));
