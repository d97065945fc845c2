/** An address that GitHub, an agent or a far host gives is followed only if it is one of the web's. */
export const webAddress = (url: string) => (/^https?:\/\//i.test(url) ? url : undefined);
