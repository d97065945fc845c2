/** Where an arrow key, Home or End leads in a list that wraps around. Undefined for any other key. */
export function stepTo(event: KeyboardEvent, index: number, length: number, axis: "x" | "y"): number | undefined {
  if (event.ctrlKey || event.altKey || event.metaKey || event.shiftKey || length === 0) return undefined;
  const [back, forward] = axis === "x" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const places = { [back]: Math.max(index, 0) - 1, [forward]: index + 1, Home: 0, End: -1 };
  const place = places[event.key];
  return place === undefined ? undefined : (place + length) % length;
}
