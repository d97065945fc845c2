"""The connection, and the daemon itself."""

from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.agents import Diagnosis
from splashdeck.model.base import Record
from splashdeck.model.delegations import Start
from splashdeck.model.settings import Theme

PART_CHARS = 32 * 1024


class Server(Record, frozen=True):
    name: str
    version: str
    pid: int
    url: str
    data_dir: str
    home: str
    theme: Theme
    history: bool
    run: str
    """Differs after each restart, which a process id need not, as in a container."""
    single_run: bool = False
    """It serves one run with `--no-history`, and no other command can reach it."""


class Hello(Command[Server], frozen=True):
    """Opens a connection. A client of another version is refused."""

    method = "hello"
    version: str
    env: dict[str, str] | None = None
    """The caller's environment, for the agents and checks that it starts. Never stored."""
    scope: Literal["delegation"] | None = None
    """Narrows this connection for good, to the commands of `daemon/scopes.py`. Its `env` then has no say."""
    start: Start | None = None
    """With a scope: where it may delegate, besides the projects that the user has added."""


class KeepBeating(Command[None], frozen=True):
    """Asks for a `Heartbeat` at this interval.

    From then on a long message comes in parts, since a browser shows nothing of one until its end, and a slow link
    would look dead. Each part begins with `+`, and the last with `.`.
    """

    method = "daemon/heartbeat"
    seconds: Annotated[float, Meta(ge=0.1, le=3600)]


class CreateLoginLink(Command[str], frozen=True):
    """An address that signs a browser in, once, and then shows `path`."""

    method = "daemon/login_link"
    path: str = "/"
    origin: str | None = None
    """Where that browser reaches the daemon, if not at its own address: an allowed origin, or a tunnel on loopback."""


class IsAtWork(Command[bool], frozen=True):
    """Whether a stop would cut anything short."""

    method = "daemon/is_at_work"


class Diagnose(Command[Diagnosis], frozen=True):
    method = "daemon/diagnose"
