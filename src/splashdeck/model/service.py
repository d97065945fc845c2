"""How the daemon stands as a service."""

from typing import Literal

from splashdeck.model.base import Record

Authorship = Literal["absent", "ours", "edited", "foreign"]
State = Literal["absent", "running", "starting", "waiting", "stopped", "failed", "unknown"]
"""It is `waiting` while another daemon has the data folder, and `unknown` where its manager does not answer."""


class Service(Record, frozen=True):
    state: State
    manager: str | None = None
    name: str | None = None
    file: str | None = None
    authorship: Authorship = "absent"
    enabled: bool = False
    lingers: bool | None = None
    pid: int | None = None
    url: str | None = None
    notes: tuple[str, ...] = ()
    """What the user should know, or has yet to do."""
