"""One client's place in a terminal's output. It is sent only a little more than it has drawn."""

from collections.abc import Callable

from splashdeck.api.events import TerminalOutput
from splashdeck.model.terminals import TerminalSize
from splashdeck.services.terminals.scrollback import Scrollback

WINDOW_CHARS = 64 * 1024
_EVENT_CHARS = 16 * 1024


class Viewer:
    def __init__(
        self,
        terminal: str,
        scrollback: Scrollback,
        send: Callable[[TerminalOutput], None],
        size: TerminalSize,
        since: int | None,
    ) -> None:
        self.size = size
        self.stalled = False
        """It kept the program waiting, and does not hold it back again until it has drawn something."""
        self._terminal = terminal
        self._scrollback = scrollback
        self._send = send
        self._wanted_from = 0
        self._live_from = scrollback.end
        """Queries before this are old, and an answer would reach a program that no longer expects it."""
        self._sent = self._drawn = since if since is not None and since <= scrollback.end else -1

    @property
    def has_room(self) -> bool:
        return self._sent - self._drawn < WINDOW_CHARS

    def drew(self, position: int) -> None:
        self._drawn = max(self._drawn, min(position, self._sent))
        if self.stalled:
            self.stalled, self._live_from = False, self._scrollback.end

    def skip_backlog(self) -> None:
        if self._scrollback.end - self._sent > WINDOW_CHARS:
            self._wanted_from = self._scrollback.end - _EVENT_CHARS

    def feed(self) -> bool:
        """Send what it has room for. True if it had to leave some out."""
        scrollback = self._scrollback
        restart = self.has_room and self._sent < max(scrollback.start, self._wanted_from)
        if restart:
            self._sent, preamble = scrollback.entry(self._wanted_from)
            self._drawn = self._sent
            self._send(TerminalOutput(self._terminal, preamble, self._sent, reset=True, answer=False))
        while self.has_room and self._sent < scrollback.end:
            old = max(self._live_from, scrollback.answered) - self._sent
            answer = old <= 0
            text = scrollback.read(self._sent, _EVENT_CHARS if answer else min(old, _EVENT_CHARS))
            self._sent += len(text)
            if answer:
                scrollback.answered = self._sent
            self._send(TerminalOutput(self._terminal, text, self._sent, reset=False, answer=answer))
        return restart and self._drawn > 0
