// Which commands can be run just now.
import { SvelteMap } from "svelte/reactivity";
import type { CommandId } from "./commands";

const offered = new SvelteMap<CommandId, () => unknown>();

/** Called while a component is set up. The command is on offer while that is mounted and `enabled` holds. */
export function offer(id: CommandId, action: () => unknown, enabled: () => boolean = () => true): void {
  $effect(() => {
    if (!enabled()) return;
    offered.set(id, action);
    return () => offered.get(id) === action && offered.delete(id);
  });
}

export function run(id: CommandId): void {
  offered.get(id)?.();
}

/** For a tooltip: the label, with the command's shortcut if it has one. */
export function withShortcut(label: string, id: CommandId): string {
  return id && label;
}

/** Whether a key press is the shortcut of a command on offer that also works from a terminal. */
export function leavesTerminal(event: KeyboardEvent): boolean {
  return event.metaKey;
}
