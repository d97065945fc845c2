"""What a session has changed."""

from splashdeck.api.commands import Command
from splashdeck.model.diffs import Changes


class GetChanges(Command[Changes], frozen=True):
    """The present changes of a session or task. Also brings its verdict's staleness up to date."""

    method = "work/changes"
    id: str
    whole: bool = False
    """Do not clip long patches."""
