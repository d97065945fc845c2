"""Other machines. A face reaches the daemon of one at the WebSocket `/hosts/NAME/api`, which speaks as `/api` does."""

from splashdeck.api.commands import Command
from splashdeck.model.hosts import Remote


class ListHosts(Command[tuple[Remote, ...]], frozen=True):
    """Opens the links. They stay open, and this client is told of each change, for as long as it is connected."""

    method = "hosts/list"
    wait: bool = False
    """Give each link that is being opened a few seconds to come up or fail."""


class AddHost(Command[Remote], frozen=True):
    """Tries the link, and saves the host only if it works."""

    method = "hosts/add"
    name: str
    target: str
    command: str | None = None
    """What starts Splashdeck there, as a line for `sh`. By default it is looked for."""


class RemoveHost(Command[None], frozen=True):
    """Closes the link. The agents there keep working."""

    method = "hosts/remove"
    name: str


class ReachHost(Command[Remote], frozen=True):
    """Tries the link now, unless it is up. Fails with its problem."""

    method = "hosts/retry"
    name: str
