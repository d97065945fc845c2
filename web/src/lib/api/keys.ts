/** For a command that is safe to send again. `randomUUID` is missing from a page that came over plain HTTP. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
