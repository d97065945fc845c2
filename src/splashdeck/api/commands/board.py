"""The board of tasks."""

from typing import Annotated

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.board import Column
from splashdeck.model.overview import Overview


class GetBoard(Command[tuple[Column, ...]], frozen=True):
    """Events of tasks, races and sessions tell when to ask again."""

    method = "tasks/board"
    project: str | None = None
    most: dict[str, Annotated[int, Meta(ge=0)]] = {}  # noqa: RUF012 - msgspec copies it
    """By lane, how many cards to give in place of the first few."""


class GetOverview(Command[Overview], frozen=True):
    """Its tasks are without their checks' output."""

    method = "tasks/overview"
