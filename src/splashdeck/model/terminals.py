"""Shells that the user has open in a session's folder."""

from splashdeck.model.base import Record


class Terminal(Record, frozen=True):
    id: str
    session: str
    title: str
    exit_code: int | None = None
    """None while its shell runs."""
