"""The user's shells. A terminal's `id` is given whole."""

from splashdeck.api.commands import Command
from splashdeck.model.terminals import Terminal, TerminalSize


class ListTerminals(Command[tuple[Terminal, ...]], frozen=True):
    """Of all sessions, oldest first."""

    method = "terminals/list"


class OpenTerminal(Command[Terminal], frozen=True):
    method = "terminals/open"
    session: str
    size: TerminalSize


class CloseTerminal(Command[tuple[str, ...]], frozen=True):
    """Ends the shell and all its descendants. Returns the programs for whose sake it was left open, if any."""

    method = "terminals/close"
    id: str
    force: bool = False


class AttachTerminal(Command[None], frozen=True):
    """Asks for `TerminalOutput`, beginning with the scrollback."""

    method = "terminals/attach"
    id: str
    size: TerminalSize
    since: int | None = None
    """The `end` of the last output that the client still shows."""


class DetachTerminal(Command[None], frozen=True):
    method = "terminals/detach"
    id: str


class ReportDrawn(Command[None], frozen=True):
    """Output pauses for a client that has not reported the last 65,536 characters as drawn."""

    method = "terminals/drawn"
    id: str
    end: int


class WriteTerminal(Command[None], frozen=True):
    method = "terminals/write"
    id: str
    text: str
    binary: bool = False
    """Each character stands for one byte, as in the oldest kind of mouse report."""


class ResizeTerminal(Command[None], frozen=True):
    """A terminal has the size of the client that last attached, resized or wrote."""

    method = "terminals/resize"
    id: str
    size: TerminalSize
