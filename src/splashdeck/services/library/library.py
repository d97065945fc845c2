"""Searching and listing sessions."""

from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions


class Library:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
