"""Races. Where a task's id is asked for, a race's stands for its leader; `work/cancel` stops all of it, and
`tasks/resume` goes on with all of one that was cut off.
"""

from splashdeck.api.commands import Command
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.model.races import Race


class CreateRace(Command[Race], frozen=True):
    method = "races/create"
    task: CreateTask
    """What each entrant is given. Its key is the race's, its agent is not used, and `apply` is for the leader."""
    agents: tuple[str | None, ...]
    """One for each attempt. None is the default agent."""
    judge: str | None = None


class GetRace(Command[Race], frozen=True):
    method = "races/get"
    id: str
    """Its own, or an entrant's."""
    wait: bool = False
    """Answer only when it is over, with any landing that was asked for."""


class Pick(Command[Race], frozen=True):
    """Makes a task the leader of its race."""

    method = "races/pick"
    id: str
