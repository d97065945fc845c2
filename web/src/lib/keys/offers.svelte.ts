// Which commands can be run just now.
import { untrack } from "svelte";
import { SvelteMap } from "svelte/reactivity";
import { belongsToShell, chordOf, spell } from "./chords";
import type { CommandId } from "./commands";
import { COMMAND_IDS, commandOf, shortcutOf } from "./shortcuts";

/** Of several offers of one command, the latest stands. */
const offers = new SvelteMap<symbol, { id: CommandId; action: () => unknown }>();

function actionOf(id: CommandId | undefined): (() => unknown) | undefined {
  return [...offers.values()].findLast((offer) => offer.id === id)?.action;
}

/** Called while a component is set up. The command is on offer while that is mounted and `enabled` holds. */
export function offer(id: CommandId, action: () => unknown, enabled: () => boolean = () => true): void {
  const key = Symbol(id);
  const open = $derived(enabled());
  $effect(() => {
    if (!open) return;
    untrack(() => offers.set(key, { id, action }));
    return () => offers.delete(key);
  });
}

export function onOffer(): CommandId[] {
  return COMMAND_IDS.filter((id) => actionOf(id));
}

export function run(id: CommandId): void {
  actionOf(id)?.();
}

/** For a tooltip: the label, with the command's shortcut if it has one. */
export function withShortcut(label: string, id: CommandId): string {
  const chord = shortcutOf(id);
  return chord ? `${label} (${spell(chord)})` : label;
}

/** Whether a key press is the shortcut of a command on offer that also works from a terminal. */
export function leavesTerminal(event: KeyboardEvent): boolean {
  const chord = chordOf(event);
  const id = commandOf(chord);
  // There is always a way out, whatever the user bound it to.
  return Boolean(chord && actionOf(id) && (id === "terminal.toggle" || !belongsToShell(chord)));
}

/** Runs the command of a key press that nothing on the page has used. */
export function dispatch(event: KeyboardEvent): void {
  const id = commandOf(chordOf(event));
  if (!id || !actionOf(id) || event.defaultPrevented) return;
  if (event.target instanceof Element && event.target.closest(".xterm") && !leavesTerminal(event)) return;
  event.preventDefault();
  const repeats = /\.(next|previous)$/.test(id);
  if ((repeats || !event.repeat) && !document.querySelector("dialog[open]")) run(id);
}
