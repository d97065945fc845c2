// xterm, as this page uses it. It is loaded on demand.
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import type { TerminalSize } from "../lib/api/types";
import { leavesTerminal } from "../lib/keys/offers.svelte";
import { webAddress } from "../lib/text/addresses";
import { colours } from "./colours";
import { meaningOf, pasteable } from "./keys";
import { openWithinPolicy } from "./policy";

const FONT_PIXELS = 12;
const SCROLLBACK_LINES = 10_000;

export class Screen {
  readonly xterm: Terminal;
  #fit = new FitAddon();
  #observer = new ResizeObserver(() => this.#refit());

  /** `leave` moves the focus out. */
  static async open(host: HTMLElement, leave: () => void): Promise<Screen> {
    const font = getComputedStyle(host).getPropertyValue("--mono");
    // Cells are measured once, in whichever font is there by then.
    await document.fonts.load(`${FONT_PIXELS}px ${font}`).catch(() => {});
    return new Screen(host, font, leave);
  }

  private constructor(
    private readonly host: HTMLElement,
    fontFamily: string,
    leave: () => void,
  ) {
    const tip = {
      hover: (_: MouseEvent, address: string) => (host.title = `${address}\nOpen with Ctrl+click or ⌘+click`),
      leave: () => host.removeAttribute("title"),
    };
    const xterm = (this.xterm = new Terminal({
      fontFamily,
      fontSize: FONT_PIXELS,
      lineHeight: 1.15,
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5,
      macOptionClickForcesSelection: true,
      theme: colours(),
      linkHandler: { activate: follow, ...tip },
      allowProposedApi: true, // for the widths of Unicode 11
      logLevel: "off", // it reports binary output as errors
    }));
    for (const addon of [this.#fit, new Unicode11Addon(), new WebLinksAddon(follow, tip)]) xterm.loadAddon(addon);
    xterm.unicode.activeVersion = "11";
    xterm.attachCustomKeyEventHandler((event) => this.#isForShell(event, leave));
    openWithinPolicy(xterm, host);
    xterm.element?.addEventListener("paste", (event) => this.#paste(event), { capture: true });
    // After a key that moved the focus away, xterm thinks it still held, and ignores dictated or composed text.
    xterm.textarea?.addEventListener("focus", () => xterm.textarea?.dispatchEvent(new KeyboardEvent("keyup")));
    this.#scrollByTouch();
    this.#refit();
    this.#observer.observe(host);
  }

  get size(): TerminalSize {
    return { columns: this.xterm.cols, rows: this.xterm.rows };
  }

  recolour(): void {
    this.xterm.options.theme = colours();
  }

  dispose(): void {
    this.#observer.disconnect();
    this.xterm.dispose();
  }

  #refit(): void {
    if (this.host.offsetHeight) this.#fit.fit();
  }

  #isForShell(event: KeyboardEvent, leave: () => void): boolean {
    const meaning = meaningOf(event, navigator.platform, this.xterm.hasSelection());
    if (!meaning) return !leavesTerminal(event);
    if (event.type !== "keydown" || meaning === "paste") return false;
    event.preventDefault();
    event.stopPropagation();
    if (meaning === "leave") {
      leave();
    } else if (this.xterm.hasSelection()) {
      void navigator.clipboard.writeText(this.xterm.getSelection());
      this.xterm.clearSelection();
    }
    return false;
  }

  #paste(event: ClipboardEvent): void {
    event.preventDefault();
    event.stopPropagation();
    this.xterm.paste(pasteable(event.clipboardData?.getData("text/plain") ?? ""));
  }

  #scrollByTouch(): void {
    let from = 0;
    const element = this.xterm.element as HTMLElement;
    element.addEventListener("pointerdown", ({ clientY }) => (from = clientY));
    element.addEventListener("pointermove", ({ clientY, pointerType }) => {
      if (pointerType !== "touch") return;
      const line = element.clientHeight / this.xterm.rows;
      const lines = Math.trunc((from - clientY) / line);
      from -= lines * line;
      this.xterm.scrollLines(lines);
    });
  }
}

function follow(event: MouseEvent, address: string): void {
  if ((event.ctrlKey || event.metaKey) && webAddress(address)) open(address, "_blank", "noreferrer");
}
