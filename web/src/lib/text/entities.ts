// Stands in for markdown-it's `entities` package, whose table of HTML's named characters every browser already has.

const known = new Map<string, string>();

/** One reference, such as `&copy;`. Anything else is given back as it is. */
export function decodeHTMLStrict(reference: string): string {
  if (!/^&[a-z][a-z\d]*;$/i.test(reference)) return reference;
  let text = known.get(reference);
  if (text === undefined) {
    // In an attribute, the start of a longer name is not taken for a whole one, as `&not` in `&nothing;` would be.
    const page = new DOMParser().parseFromString(`<body title="${reference}">`, "text/html");
    known.set(reference, (text = page.body.title));
  }
  return text;
}
