"""The scoped tokens of the workers that are running now. They are never stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from splashdeck.system.worker_access import Access, digest_of


@dataclass(eq=False)
class Holder:
    """One agent's process in a task's or a reviewer's worktree."""

    session: str
    env: Mapping[str, str]
    """What it was started for. Whatever it delegates gets this, and nothing that it sends itself."""
    is_alive: bool = True


class WorkerTokens:
    def __init__(self, port: int) -> None:
        self._port = port
        self._holders: dict[bytes, Holder] = {}

    def issue(self, session: str, env: Mapping[str, str]) -> Access:
        self.revoke(session)
        access = Access.new(self._port)
        self._holders[digest_of(access.token)] = Holder(session, env)
        return access

    def revoke(self, session: str) -> None:
        for digest, holder in list(self._holders.items()):
            if holder.session == session:
                self._holders.pop(digest).is_alive = False

    def holder_of(self, token: str) -> Holder | None:
        return self._holders.get(digest_of(token))
