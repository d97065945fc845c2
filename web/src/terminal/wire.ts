// Joins a screen to one of the daemon's terminals at a time.
import { problemOf } from "../lib/api/problems";
import type { Problem, TerminalOutput } from "../lib/api/types";
import { deck } from "../lib/state/deck.svelte";
import type { Screen } from "./screen";

// Ends half a code, resets, and restores what a reset leaves: the cursor and the colours.
const CLEAR = "\x18\x1bc\x1b[?25h\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07";
const REPORT_EVERY_CHARS = 16 * 1024;

interface Hooks {
  /** Changes what the user typed, before it is sent. */
  typed(text: string): string;
  refused(problem: Problem): void;
}

export class Wire {
  #attached: string | null = null;
  /** What the screen holds, so that a reconnect goes on from there. */
  #shown: { id: string; end: number } | null = null;
  #drawnTo = 0;
  #reported = 0;
  #said: string[] = [];

  constructor(
    private readonly screen: Screen,
    private readonly hooks: Hooks,
  ) {
    // Keys and xterm's answers to queries arrive alike. An answer is given while output is parsed, so `#drawn` takes
    // it before this microtask can.
    screen.xterm.onData((text) => {
      this.#said.push(text);
      queueMicrotask(() => this.#said.length && this.#write(hooks.typed(this.#said.splice(0).join(""))));
    });
    screen.xterm.onBinary((text) => this.#write(text, true));
    screen.xterm.onResize(() => this.#attached && tell("terminals/resize", { id: this.#attached, size: screen.size }));
  }

  /** Until the returned function is called. */
  attach(id: string): () => void {
    const since = this.#shown?.id === id ? this.#shown.end : null;
    if (since === null) this.#shown = null;
    this.#attached = id;
    const stopListening = deck.listen((event) => {
      if (event.type === "terminal_output" && event.terminal === id) this.#receive(event);
    });
    tell("terminals/attach", { id, size: this.screen.size, since });
    document.addEventListener("visibilitychange", this.#report);
    return () => {
      document.removeEventListener("visibilitychange", this.#report);
      stopListening();
      this.#attached = null;
      tell("terminals/detach", { id });
    };
  }

  #receive(output: TerminalOutput): void {
    // Output that was on its way for an earlier attachment does not follow what is shown.
    if (!output.reset && output.end - [...output.text].length !== this.#shown?.end) return;
    this.#shown = { id: output.terminal, end: output.end };
    this.screen.xterm.write(output.reset ? CLEAR + output.text : output.text, () => this.#drawn(output));
  }

  #drawn({ terminal, end, reset, answer }: TerminalOutput): void {
    const answers = this.#said.splice(0).join("");
    if (terminal !== this.#attached) return;
    if (answer && answers) this.#write(answers);
    if (reset) this.#reported = end;
    this.#drawnTo = end;
    this.#report();
  }

  /** A hidden tab's timers are slowed, and must not slow the program. It falls silent, and catches up when shown. */
  #report = (): void => {
    if (!this.#attached || document.hidden || this.#drawnTo - this.#reported < REPORT_EVERY_CHARS) return;
    tell("terminals/drawn", { id: this.#attached, end: (this.#reported = this.#drawnTo) });
  };

  /** With nothing attached, as when offline, the text is dropped: it must never reach a shell later. */
  #write(text: string, binary = false): void {
    if (!this.#attached) return;
    deck.call("terminals/write", { id: this.#attached, text, binary }).catch((error) => {
      if (deck.online) this.hooks.refused(problemOf(error));
    });
  }
}

/** These fail only if the connection or the terminal is gone, and the page hears of both by itself. */
function tell(...command: Parameters<typeof deck.call>): void {
  deck.call(...command).catch(() => {});
}
