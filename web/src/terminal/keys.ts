// The keys that do not go to the shell, and those that a phone lacks.
type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "shiftKey" | "altKey" | "metaKey">;

/** On a Mac the browser copies and pastes with ⌘, which xterm leaves alone. */
export function meaningOf(press: Press, platform: string, selected: boolean): "leave" | "copy" | "paste" | null {
  if (press.altKey || press.metaKey) return null;
  if (press.key === "Escape" && press.shiftKey && !press.ctrlKey) return "leave";
  if (!press.ctrlKey || /^(Mac|iP)/.test(platform)) return null;
  const [key, windows] = [press.key.toLowerCase(), platform.startsWith("Win")];
  if (key === "c" && (press.shiftKey || (windows && selected))) return "copy";
  return key === "v" && (press.shiftKey || windows) ? "paste" : null;
}

export function withControl(text: string): string {
  return /^[a-z@-_ ]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : text;
}

/** With an escape code, pasted text could end the shell's paste mode and run as typed. */
export function pasteable(text: string): string {
  return text.replace(/[^\P{Cc}\t\r\n]/gu, "");
}
