import type { ITheme } from "@xterm/xterm";
import { colourOf } from "../lib/state/theme.svelte";
import "./colours.css";

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const NAMES = [
  ...["background", "foreground", "cursor", "cursorAccent", "selectionBackground"],
  ...HUES.flatMap((hue) => [hue.toLowerCase(), `bright${hue}`]),
];

export function colours(): ITheme {
  return Object.fromEntries(NAMES.map((name) => [name, colourOf(`terminal-${name}`)]));
}
