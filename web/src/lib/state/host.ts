// The machine that this page works on. It never changes while the page lives, so nothing begun for one host can end on another.
const FAR = /^\/hosts\/([a-z0-9][a-z0-9_-]{0,31})(?=[/?]|$)/;

/** The host that an address is on. The machine that serves the page has the empty name. */
export const hostOf = (address: string): string => FAR.exec(address)?.[1] ?? "";

/** Whether an id in an address, as a far host may make one up, would lead it to another machine or another site. */
export function strays(address: string): boolean {
  const url = URL.parse(address, location.origin);
  return url?.origin !== location.origin || hostOf(url.pathname) !== hostOf(address);
}

/** What all of a host's addresses begin with. */
export const baseOf = (host: string): string => (host ? `/hosts/${host}` : "");

/** A name in the browser's storage, kept apart from the same one of other hosts. */
export const ofHost = (name: string, host = HOST): string => (host ? `${name}@${host}` : name);

export const HOST = hostOf(location.pathname);
export const HERE = baseOf(HOST);
