"""Everything that the command line prints goes through here, so that no outside text acts on the terminal."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Literal, TextIO

import msgspec

from splashdeck.model import exits
from splashdeck.model.problems import Problem
from splashdeck.system.display import escape_json, one_line, plain

Style = Literal["", "bold", "dim", "red", "green", "yellow", "cyan"]
Part = str | tuple[str, Style]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_DETAIL_LINES = 30
_STATES: dict[str, Style] = {
    **dict.fromkeys(("passed", "applied", "completed", "ok", "yes", "allowed"), "green"),
    **dict.fromkeys(("failed", "error", "blocked", "no", "denied"), "red"),
    **dict.fromkeys(("suspect", "unverified", "warning", "waiting", "interrupted", "empty", "limit"), "yellow"),
}


def status(word: str) -> Part:
    return word, _STATES.get(word, "")


def _split(part: Part) -> tuple[str, Style]:
    return (part, "") if isinstance(part, str) else part


class Printer:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.mid_line = False

    def write(self, *parts: Part) -> None:
        for text, style in map(_split, parts):
            if safe := plain(text):
                safe = safe.encode(self._stream.encoding, "replace").decode(self._stream.encoding)
                self._stream.write(f"\x1b[{_CODES[style]}m{safe}\x1b[0m" if style and self._colour else safe)
                self.mid_line = not safe.endswith("\n")
        self._stream.flush()

    def end_line(self) -> None:
        if self.mid_line:
            self.write("\n")

    def line(self, *parts: Part) -> None:
        self.end_line()
        self.write(*parts, "\n")

    def block(self, text: str, gutter: str = "    ", style: Style = "dim", *, last: int = 0) -> None:
        """With `last`, only that many lines from the end."""
        for line in text.rstrip().split("\n")[-last:] if text.strip() else ():
            self.line(gutter, (line.removesuffix("\r"), style))

    def patch(self, text: str, gutter: str = "") -> None:
        styles: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}
        for line in text.removesuffix("\n").split("\n") if text else ():
            self.write(gutter, (f"{line}\n", styles.get(line[:1], "")))

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[Part]]) -> None:
        from rich.cells import cell_len

        header: list[Part] = [(heading, "dim") for heading in headings]
        cells = [[(one_line(text), style) for text, style in map(_split, row)] for row in (header, *rows) if row]
        widths = [max(cell_len(text) for text, _ in column) + 2 for column in zip(*cells, strict=True)]
        for *first, last in cells:
            padded = (
                (text + " " * (width - cell_len(text)), style)
                for (text, style), width in zip(first, widths, strict=False)
            )
            self.line(*padded, last)

    def problem(self, problem: Problem, label: Part = ("error: ", "red")) -> None:
        self.line(label, problem.message)
        self.block(problem.detail, last=_DETAIL_LINES)
        if problem.hint:
            self.line(problem.hint)


out, err = Printer(sys.stdout), Printer(sys.stderr)


def json(value: object) -> None:
    """One value on one line."""
    sys.stdout.buffer.write(escape_json(msgspec.json.encode(value).decode()).encode() + b"\n")
    sys.stdout.buffer.flush()


def report(problem: Problem, as_json: Mapping[str, object] | None) -> int:
    """`as_json` holds the keys that the command's JSON always has, if JSON was asked for."""
    err.problem(problem)
    if as_json is not None:
        json({**as_json, "error": problem})
    return exits.for_problem(problem)
