"""Browsing, reading and watching the files of sessions."""

from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions


class Files:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
