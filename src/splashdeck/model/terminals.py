"""Shells that the user has open in a session's folder."""

from typing import Annotated

from msgspec import Meta

from splashdeck.model.base import Record


class TerminalSize(Record, frozen=True):
    columns: Annotated[int, Meta(ge=2, le=2000)]
    rows: Annotated[int, Meta(ge=1, le=2000)]


class Terminal(Record, frozen=True):
    id: str
    session: str
    title: str
    """The name of the program in the foreground."""
    exit_code: int | None = None
    """None while its shell runs."""
