"""The messages that pass between Splashdeck and an agent."""

from splashdeck.api.commands import Command
from splashdeck.model.frames import Frame


class WatchLog(Command[tuple[Frame, ...]], frozen=True):
    """Gives the newest frames, oldest first, and sends `log` events from then on. The log is not stored."""

    method = "log/watch"
    id: str


class UnwatchLog(Command[None], frozen=True):
    method = "log/unwatch"
    id: str
