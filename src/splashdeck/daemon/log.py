"""What the daemon's log may hold."""

import logging
import traceback

from splashdeck.system.display import plain
from splashdeck.system.redaction import Redactor

_OF_A_LOST_PEER = (
    "Future exception was never retrieved",
    "Exception in callback _ProactorBasePipeTransport._call_connection_lost",
)


class SafeFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._redactor = redactor
        self.wordless = False
        """With history off, only places in the code are logged, since any message may quote the conversation."""

    def format(self, record: logging.LogRecord) -> str:
        if not self.wordless:
            return plain(self._redactor.text(super().format(record)))
        line = f"{self.formatTime(record)} {record.levelname} {record.name}:{record.lineno} (no text: history is off)"
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            return f"{line}\nTraceback (most recent call last):\n{frames}{type(error).__name__}"
        return line


def is_worth_logging(record: logging.LogRecord) -> bool:
    """Python 3.11.2 reports input that a program died before reading. Its exit is reported where it matters.

    Windows' loop reports a connection that its client reset, as a browser does when a tab closes.
    """
    is_broken_pipe = record.exc_info and isinstance(record.exc_info[1], BrokenPipeError | ConnectionResetError)
    return not (is_broken_pipe and record.getMessage().startswith(_OF_A_LOST_PEER))
