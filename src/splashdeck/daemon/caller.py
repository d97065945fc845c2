"""What a handler knows of the client that sent a command."""

from collections.abc import Callable
from dataclasses import dataclass

from splashdeck.api.events import Event
from splashdeck.daemon.signin import SignIn
from splashdeck.model.delegations import Start
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workers.tokens import Holder


@dataclass(frozen=True)
class Host:
    """The daemon, as its clients reach it."""

    name: str
    url: str
    sign_in: SignIn
    run: str
    """New at each start, so that a client can tell a restart from a lost connection."""


class Caller:
    def __init__(self, host: Host, send: Callable[[Event], None], worker: Holder | None = None) -> None:
        self.host = host
        self.send = send
        """Gives an event to this client alone."""
        self.greeted = False
        self.env: CallerEnv = None
        self.worker = worker
        """Set if it came with a worker's token."""
        self.is_scoped = worker is not None
        self.start: Start | None = None
        """Set if it is a host, which may name only some folders."""
        self._subscriptions: dict[tuple[str, str], Callable[[], object]] = {}
        self._gone = False

    def subscribe(self, topic: str, id: str, end: Callable[[], object] = lambda: None) -> None:
        """`end` is called once: when the client unsubscribes, subscribes again, or goes away."""
        self.unsubscribe(topic, id)
        if self._gone:
            end()
        else:
            self._subscriptions[topic, id] = end

    def unsubscribe(self, topic: str, id: str) -> None:
        if end := self._subscriptions.pop((topic, id), None):
            end()

    def follows(self, topic: str, id: str) -> bool:
        return (topic, id) in self._subscriptions

    def leave(self) -> None:
        self._gone = True
        for topic, id in list(self._subscriptions):
            self.unsubscribe(topic, id)
