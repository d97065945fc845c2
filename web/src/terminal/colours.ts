import type { ITheme } from "@xterm/xterm";
import "./colours.css";

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const NAMES = [
  ...["background", "foreground", "cursor", "cursorAccent", "selectionBackground"],
  ...HUES.flatMap((hue) => [hue.toLowerCase(), `bright${hue}`]),
];

/** The tokens as they stand in the present theme. xterm calculates with colours, so it cannot take variables. */
export function colours(): ITheme {
  const probe = document.body.appendChild(document.createElement("span"));
  const entries = NAMES.map((name) => {
    probe.style.color = `var(--terminal-${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(entries);
}
