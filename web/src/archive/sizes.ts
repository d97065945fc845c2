const UNITS = ["B", "KiB", "MiB", "GiB"];

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), UNITS.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${UNITS[power]}`;
}
