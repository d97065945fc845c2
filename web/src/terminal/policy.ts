// xterm styles itself with style elements and style attributes, which the page's policy forbids. The policy allows
// the same through the CSS object model, so both are led there.
import type { Terminal } from "@xterm/xterm";

interface Insides {
  _core: { _renderService: { _renderer: { value: { _rowFactory: { _addStyle: typeof addStyle } } } } };
}

export function openWithinPolicy(xterm: Terminal, parent: HTMLElement): void {
  // One of its style elements comes from the real document whatever this says, so they are caught as they are added.
  xterm.options.documentOverride = new Proxy(document, {
    get(real, key) {
      if (key === "createElement") return createElement;
      const value = Reflect.get(real, key);
      return typeof value === "function" ? value.bind(real) : value;
    },
  });
  xterm.open(parent);
  // No option reaches the cells that have a colour of their own.
  (xterm as unknown as Insides)._core._renderService._renderer.value._rowFactory._addStyle = addStyle;
}

function createElement(tag: string): HTMLElement {
  const element = document.createElement(tag);
  const append = element.appendChild.bind(element);
  element.appendChild = (child) => {
    if (!(child instanceof HTMLStyleElement)) return append(child);
    adopt(child);
    return child;
  };
  return element;
}

/** The element stays out of the page, and a constructed sheet takes its text. */
function adopt(style: HTMLStyleElement): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  Object.defineProperty(style, "textContent", { set: (text: string) => sheet.replaceSync(text) });
  style.remove = () => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet));
}

function addStyle(cell: HTMLElement, style: string): void {
  cell.style.cssText += style;
}
