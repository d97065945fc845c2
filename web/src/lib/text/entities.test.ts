import { expect, test } from "vitest";
import { decodeHTMLStrict } from "./entities";

test("a named character is decoded only when the whole reference is its name", () => {
  const named = { "&copy;": "©", "&quot;": '"', "&NewLine;": "\n", "&nbsp;": "\u00a0", "&ngE;": "\u2267\u0338" };
  expect(Object.keys(named).map(decodeHTMLStrict)).toEqual(Object.values(named));
  const others = ["&nothing;", "&amp1;", "&Copy;", "&copy", "&#x;", '&a" id="b;'];
  expect(others.map(decodeHTMLStrict)).toEqual(others);
});
