import type { Server } from "../api/types";

export type Theme = Server["theme"];

const CHOSEN = "splashdeck.theme";
// Remembered so that the next page starts in it, before the server has answered.
const SUGGESTED = "splashdeck.server-theme";

function stored(): Theme {
  const value = localStorage.getItem(CHOSEN) ?? localStorage.getItem(SUGGESTED);
  return value === "light" || value === "dark" ? value : "system";
}

/** The browser's own choice of theme, or else the server's. */
class ThemeChoice {
  current = $state<Theme>("system");

  apply(): void {
    document.documentElement.dataset.theme = this.current = stored();
  }

  choose(value: Theme): void {
    localStorage.setItem(CHOSEN, value);
    this.apply();
  }

  suggest(value: Theme): void {
    localStorage.setItem(SUGGESTED, value);
    this.apply();
  }
}

export const theme = new ThemeChoice();
