// Figures, times and paths as people read them.

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes}m ${whole % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** The time of day for today, and the date for any other day. */
export function when(timestamp: string): string {
  const date = new Date(timestamp);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString([], { timeStyle: "short" })
    : date.toLocaleDateString([], { year, month: "short", day: "numeric" });
}

const EXACT = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** The date with the time of day. */
export function exactly(timestamp: string): string {
  return EXACT.format(Date.parse(timestamp));
}

/** As a `datetime-local` field holds it, to the second. Empty for what is no time. */
export function localTime(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19) ?? "";
}

export function compact(number: number): string {
  return number.toLocaleString("en", { notation: "compact" });
}

export function money(amount: number, currency: string | null): string {
  const figure = amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2);
  return currency === "USD" ? `$${figure}` : `${figure} ${currency ?? ""}`.trim();
}

/** Only in a path of Windows' is a backslash a separator. */
export function slashed(path: string): string {
  return /^([a-z]:|~?\\)/i.test(path) ? path.replaceAll("\\", "/") : path;
}

/** A path without the folder that holds it. Any other path, or one that climbs out again, stays whole. */
export function within(folder: string, path: string): string {
  const inside = slashed(path).startsWith(slashed(folder)) && /^[\\/]./.test(path.slice(folder.length));
  return inside && !path.split(/[\\/]/).includes("..") ? slashed(path).slice(folder.length + 1) : path;
}

export function fromHome(home: string | undefined, path: string): string {
  return home && within(home, path) !== path ? `~${path.slice(home.length)}` : path;
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** Changes only the spacing, so numbers and escapes stay as written. An object may be cut short. */
export function indentJson(text: string): string {
  if (!/^\{"[^\n]*$/.test(text) && !isJson(text)) return text;
  let depth = 0;
  const line = (change: number) => `\n${"  ".repeat(Math.max(0, Math.min((depth += change), 40)))}`;
  return text.replace(/("(?:[^"\\]+|\\.?)*"?)|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token, string?: string) => {
    if (token === "{" || token === "[") return token + line(1);
    if (token === "}" || token === "]") return line(-1) + token;
    if (token === ",") return token + line(0);
    return token === ":" ? ": " : (string ?? token.replace(/\s/g, ""));
  });
}
