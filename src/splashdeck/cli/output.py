"""Everything that the command line prints goes through here, so that no outside text acts on the terminal."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

import msgspec
from msgspec.structs import replace

from splashdeck.model import exits
from splashdeck.model.lines import Line, Part, Style, block, problem_lines
from splashdeck.model.problems import Problem
from splashdeck.system.display import escape_json, one_line, plain
from splashdeck.system.far import with_host

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def _split(part: Part) -> tuple[str, Style]:
    return (part, "") if isinstance(part, str) else part


def _clipped(text: str, cells: int) -> str:
    from rich.cells import cell_len, set_cell_size

    return text if cell_len(text) <= cells else f"{set_cell_size(text, max(cells - 1, 0))}…"


class Printer:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self.mid_line = False

    @property
    def columns(self) -> int | None:
        """None off a terminal."""
        return (os.get_terminal_size(self._stream.fileno()).columns or None) if self._stream.isatty() else None

    def write(self, *parts: Part) -> None:
        live.erase()
        self.put(*parts)
        live.draw()

    def put(self, *parts: Part) -> None:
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
        self.write(*((with_host(text, sure=False), style) for text, style in map(_split, parts)), "\n")

    def lines(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.line(*line)

    def block(self, text: str, gutter: str = "    ", style: Style = "dim", *, last: int = 0) -> None:
        self.lines(block(text, gutter, style, last=last))

    def qr_code(self, text: str) -> None:
        """Only on a terminal with colours, since a camera needs black on white whatever its theme."""
        if self._colour:
            import segno

            self.end_line()
            for row in segno.make_qr(text).matrix_iter(border=2):
                self._stream.write("".join(f"\x1b[48;5;{16 if dark else 231}m  " for dark in row) + "\x1b[0m\n")
            self._stream.flush()

    def patch(self, text: str, gutter: str = "") -> None:
        styles: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}
        for line in text.removesuffix("\n").split("\n") if text else ():
            self.write(gutter, (f"{line}\n", styles.get(line[:1], "")))

    def table(self, headings: Sequence[str], rows: Sequence[Sequence[Part]], *, fit: bool = False) -> None:
        """With `fit`, the last column is cut to a terminal's width."""
        from rich.cells import cell_len

        header: list[Part] = [(heading, "dim") for heading in headings]
        cells = [[(one_line(text), style) for text, style in map(_split, row)] for row in (header, *rows) if row]
        widths = [max(cell_len(text) for text, _ in column) + 2 for column in zip(*cells, strict=True)]
        room = max(self.columns - sum(widths[:-1]), 10) if fit and self.columns else None
        for *first, last in cells:
            padded = (
                (text + " " * (width - cell_len(text)), style)
                for (text, style), width in zip(first, widths, strict=False)
            )
            self.line(*padded, (_clipped(last[0], room), last[1]) if room else last)

    def problem(self, problem: Problem, label: Part = ("error: ", "red")) -> None:
        self.lines(problem_lines(replace(problem, hint=with_host(problem.hint, sure=True)), label))


class LiveLine:
    """The last line of a terminal, rewritten in place. It gives way to all other output, and to a line left open."""

    def __init__(self) -> None:
        self.is_possible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._text = ""
        self._is_drawn = False

    def show(self, text: str) -> None:
        if text != self._text:
            self.erase()
            self._text = text
            self.draw()

    def erase(self) -> None:
        if self._is_drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._is_drawn = False

    def draw(self) -> None:
        if self._text and not (err.mid_line or out.mid_line):
            # A line that wraps could not be erased. There is room for the echo of Ctrl+C.
            err.put((_clipped(one_line(self._text), (err.columns or 80) - 3), "dim"))
            err.mid_line, self._is_drawn = False, True


out, err, live = Printer(sys.stdout), Printer(sys.stderr), LiveLine()


def json(value: object) -> None:
    """One value on one line."""
    live.erase()
    sys.stdout.buffer.write(escape_json(msgspec.json.encode(value).decode()).encode() + b"\n")
    sys.stdout.buffer.flush()


def report(problem: Problem, as_json: Mapping[str, object] | None) -> int:
    """`as_json` holds the keys that the command's JSON always has, if JSON was asked for."""
    err.problem(problem)
    if as_json is not None:
        json({**as_json, "error": replace(problem, hint=with_host(problem.hint, sure=True))})
    return exits.for_problem(problem)
