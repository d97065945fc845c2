"""What passed between Splashdeck and an agent, as the protocol log shows it."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record

Source = Literal["splashdeck", "agent", "stderr"]


class Frame(Record, frozen=True):
    """A line of the protocol log."""

    number: int
    at: datetime
    source: Source
    label: str
    """Such as the method's name."""
    text: str
    size: int
    """In bytes, on the wire. The text of a very large frame is not kept."""
