"""The user's shells."""

from splashdeck.services.core import Core
from splashdeck.services.sessions.sessions import Sessions


class Terminals:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions

    @property
    def are_running(self) -> bool:
        return False

    async def close(self) -> None:
        pass
