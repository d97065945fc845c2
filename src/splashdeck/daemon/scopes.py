"""What a scoped connection may ask for and hear of. The lists are closed: whatever they do not name is denied.

A client narrows its own connection to delegations. A worker's token gives less: only what that worker delegated, and
no landing. None of these commands has a field that raises a limit, or that needs a person.
"""

from typing import Any

from msgspec.structs import replace

from splashdeck.api.commands import Command, delegations
from splashdeck.api.commands.board import GetOverview
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.daemon import Hello, KeepBeating
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, Explain, GetTask, ListTasks
from splashdeck.api.events import Event, TaskChanged
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.model.problems import blocked

_HANDLED_IN_SCOPE = frozenset(
    {
        Hello,
        KeepBeating,
        ListTasks,
        GetOverview,
        delegations.Delegate,
        delegations.DelegateReview,
        delegations.GetDelegation,
        delegations.ListDelegations,
        delegations.FollowUp,
        delegations.CancelDelegation,
    }
)
"""Their handlers go by `Caller.worker` and `shows_task` themselves."""
_OF_A_HANDLE = GetTask | Explain | GetChanges | Cancel


def admitted(deck: Deck, command: Command[Any], caller: Caller) -> Command[Any]:
    """The command, with its id made whole so that it can mean nothing else. Raises if it is out of scope."""
    if not caller.is_scoped:
        return command
    if caller.worker and not caller.worker.is_alive:
        raise blocked("This worker's token has ended with its process.")
    if type(command) in _HANDLED_IN_SCOPE:
        return command
    if isinstance(command, _OF_A_HANDLE):
        return replace(command, id=deck.delegations.book.find(command.id, caller.worker).id)
    if isinstance(command, GetSession):
        if command.id in deck.delegations.book.sessions_for(caller.worker):
            return command
    elif isinstance(command, delegations.ApplyDelegation) and not caller.worker:
        return command
    if caller.worker:
        hint = "It may delegate, and read or cancel what it delegated. The rest is for the user."
        raise blocked(f"A task's worker cannot use {command.method}.", hint)
    raise blocked(
        f"This connection is only for delegating, so it cannot use {command.method}.", "That is for the user."
    )


def shows(deck: Deck, event: Event, caller: Caller) -> bool:
    if not caller.is_scoped:
        return caller.greeted
    return caller.greeted and isinstance(event, TaskChanged) and shows_task(deck, event.task.id, caller)


def shows_task(deck: Deck, id: str, caller: Caller) -> bool:
    return not caller.is_scoped or deck.delegations.book.shows(id, caller.worker)
