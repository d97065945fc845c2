"""What is known of a task's way onto its branch."""

from datetime import datetime

from splashdeck.model.base import Record


class Landed(Record, frozen=True, tag="landing"):
    at: datetime
    branch: str
    commit: str
    tree: str
    author: str
    accepted_suspect: bool
