import Monitor from "@lucide/svelte/icons/monitor";
import Moon from "@lucide/svelte/icons/moon";
import Sun from "@lucide/svelte/icons/sun";
import { MediaQuery } from "svelte/reactivity";
import type { Server } from "../api/types";
import { Stored } from "./stored.svelte";

export type Theme = Server["theme"];

export const THEMES = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
] as const;

const isTheme = (given: unknown) => THEMES.some(({ value }) => value === given);

/** The browser's own choice of theme, or else the server's. */
class ThemeChoice {
  #chosen = new Stored<Theme | "">("theme", "", isTheme);
  // Remembered so that the next page starts in it, before the server has answered.
  #suggested = new Stored<Theme>("server-theme", "system", isTheme);
  #prefersDark = new MediaQuery("(prefers-color-scheme: dark)");

  get current(): Theme {
    return this.#chosen.value || this.#suggested.value;
  }

  get dark(): boolean {
    return this.current === "system" ? this.#prefersDark.current : this.current === "dark";
  }

  apply = (): void => {
    document.documentElement.dataset.theme = this.current;
  };

  choose(value: Theme): void {
    this.#chosen.value = value;
    this.apply();
  }

  suggest(value: Theme): void {
    this.#suggested.value = value;
    this.apply();
  }
}

/** A token's colour in the present theme, for what calculates with colours and so cannot take a variable. */
export function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export const theme = new ThemeChoice();
addEventListener("storage", theme.apply);
