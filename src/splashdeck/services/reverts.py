"""Undoing a change to a file, and undoing that."""

from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions


class Reverts:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
