import type { Frame } from "../lib/api/types";

export const MOST_FRAMES = 2000;
const MOST_CHARS = 8_000_000;

/** The newest frames, each once and in order. Events and the first page may overlap, and come in either order. */
export function withFrames(held: readonly Frame[], more: readonly Frame[]): Frame[] {
  const byNumber = new Map([...held, ...more].map((frame) => [frame.number, frame]));
  const frames = [...byNumber.values()].sort((one, other) => one.number - other.number).slice(-MOST_FRAMES);
  let chars = 0;
  return frames.slice(frames.findLastIndex((frame) => (chars += frame.text.length) > MOST_CHARS) + 1);
}
