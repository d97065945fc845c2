"""The connection, and the daemon itself."""

from splashdeck.api.commands import Command
from splashdeck.model.agents import Diagnosis
from splashdeck.model.base import Record
from splashdeck.model.settings import Theme


class Server(Record, frozen=True):
    name: str
    version: str
    pid: int
    url: str
    data_dir: str
    home: str
    theme: Theme
    history: bool


class Hello(Command[Server], frozen=True):
    """Opens a connection. A client of another version is refused."""

    method = "hello"
    version: str
    env: dict[str, str] | None = None
    """The caller's environment, for the agents and checks that it starts. Never stored."""


class CreateLoginLink(Command[str], frozen=True):
    """An address that signs a browser in, once, and then shows `path`."""

    method = "daemon/login_link"
    path: str = "/"


class Diagnose(Command[Diagnosis], frozen=True):
    method = "daemon/diagnose"
