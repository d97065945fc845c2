// Which chord runs which command: the platform's defaults, under the user's own choices.
import { Stored } from "../state/stored.svelte";
import { PLATFORM, type Platform } from "./chords";
import { COMMANDS, type CommandId } from "./commands";

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** Null is a shortcut that the user took away. */
const chosen = new Stored<Partial<Record<CommandId, string | null>>>("shortcuts", {});

export function defaultOf(id: CommandId, platform = PLATFORM): string | null {
  const command: { title: string } & Partial<Record<Platform, string>> = COMMANDS[id];
  return command[platform] ?? null;
}

/** A default gives way to a command that the user gave the same chord, even if the default is newer. */
export function shortcutOf(id: CommandId, choices = chosen.value): string | null {
  const own = choices[id];
  if (own === null || typeof own === "string") return own;
  const usual = defaultOf(id);
  return COMMAND_IDS.some((other) => choices[other] === usual) ? null : usual;
}

export function commandOf(chord: string | null): CommandId | undefined {
  const choices = chosen.value;
  return chord ? COMMAND_IDS.find((id) => shortcutOf(id, choices) === chord) : undefined;
}

/** Takes the chord away from any command that has it. */
export function bind(id: CommandId, chord: string | null): void {
  const holder = commandOf(chord);
  chosen.value = { ...chosen.value, ...(holder && { [holder]: null }), [id]: chord };
}

/** Takes the default chord back, and follows the default from now on. */
export function reset(id: CommandId): void {
  bind(id, defaultOf(id));
  chosen.value = { ...chosen.value, [id]: undefined };
}

export function resetAll(): void {
  chosen.clear();
}
