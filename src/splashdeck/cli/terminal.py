"""`splashdeck [PATH]`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from splashdeck.cli.interface import open_interface
from splashdeck.cli.offers import agent_ids, session_ids

_OWN = Parameter(group=Group("With no command: the terminal interface", sort_key=0))
Flag = Annotated[bool, _OWN]
Name = Annotated[str | None, _OWN]


def terminal(
    path: Annotated[Path | None, _OWN] = None,
    /,
    *,
    agent: Annotated[Name, Parameter(metavar="AGENT", completer=agent_ids)] = None,
    resume: Annotated[Name, Parameter(metavar="ID", completer=session_ids)] = None,
    worktree: Flag = False,
    no_history: Flag = False,
    doctor: Flag = False,
    json: Flag = False,
) -> int:
    """One deck for all your coding agents.

    Parameters
    ----------
    path
        The project's folder; by default the present one.
    agent
        Go straight to a new session with this agent.
    resume
        Go straight to the session with this id.
    worktree
        Go straight to a new session in a new worktree, by default with the default agent.
    no_history
        Save nothing. Sessions end when you quit.
    doctor
        Do as the command `doctor` does.
    json
        With --doctor, print one JSON value.
    """
    if doctor:
        from splashdeck.cli import agents

        return agents.doctor(json=json)
    return open_interface(path, agent, resume=resume, worktree=worktree, no_history=no_history, json=json)
