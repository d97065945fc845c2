"""How far a worker and its checks are to be confined, and how far they were."""

from typing import Literal

from splashdeck.model.base import Record


class Isolation(Record, frozen=True):
    """What a contract demands."""

    sandbox: bool = True
    """Use one wherever there is one."""
    no_network: bool = False
    """Checks must not run at all where nothing keeps them off the network."""


class Enforced(Record, frozen=True):
    by: Literal["bubblewrap", "seatbelt"] | None
    network: bool
    """Whether the network could be reached."""
    why_not: str = ""
    """Why there was no sandbox."""
