"""One typed question to a fresh session, which reads a commit and can change nothing."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec.structs import replace

from splashdeck.api.commands.sessions import CreateSession
from splashdeck.model.changes import Change, ToolChanged, UsageChanged
from splashdeck.model.github.items import PullHead
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.sandbox import Enforced
from splashdeck.model.sessions import Session
from splashdeck.model.spending import Meter
from splashdeck.model.stages import Hand
from splashdeck.model.submissions import Kind
from splashdeck.model.tasks import Spent
from splashdeck.model.turns import Turn
from splashdeck.model.words import title_from
from splashdeck.model.workers import Channel
from splashdeck.services.core import Core
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.submissions.asking import ask_typed
from splashdeck.services.surroundings import CallerEnv

T = TypeVar("T")

SECONDS = 1200


@dataclass(frozen=True)
class Consulted(Generic[T]):
    """It has a value or a problem, and never both."""

    value: T | None
    problem: Problem | None = None
    agent: str = ""
    session: str | None = None
    """Archived, for its transcript."""
    spent: Spent = field(default_factory=Spent)
    enforced: Enforced | None = None
    denied: tuple[str, ...] = ()
    """What it asked for in vain, so that it may not have seen everything."""


async def consult(
    core: Core,
    sessions: Sessions,
    kind: Kind[T],
    text: str,
    caller: CallerEnv,
    *,
    hand: Hand,
    folder: str,
    commit: str,
    title: str,
    seconds: float = SECONDS,
    unseen: tuple[str, ...] = (),
    channel: Channel | None = None,
    inherited: PullHead | None = None,
    on_session: Callable[[str], object] = lambda id: None,
    on_spent: Callable[[Spent], object] = lambda spent: None,
) -> Consulted[T]:
    """`folder` is the project's. Cancelling it ends the agent and removes the copy. `on_spent` gets running totals."""
    wanted = CreateSession(folder, hand.agent or None, True, title=title_from(title))
    making = asyncio.create_task(
        sessions.create(
            wanted, caller, at=commit, prepare=False, channel=channel, read_only_for="review", inherited=inherited
        )
    )
    try:
        conversation = await sessions.open((await asyncio.shield(making)).id)
        record = conversation.record
        assert record.session.worktree
        record.on_errand = True
        record.update(worktree=replace(record.session.worktree, unseen=unseen), model=hand.model)
        on_session(record.session.id)
        return await _ask(core, conversation, kind, text, caller, seconds, on_spent)
    except DeckError as error:
        return Consulted(None, core.redactor.record(error.problem), hand.agent)
    finally:
        await asyncio.shield(core.background.start(_close(sessions, making, caller)))


@contextlib.contextmanager
def metered(conversation: Conversation) -> Iterator[tuple[Meter, Callable[[], Spent]]]:
    """And what has been spent so far."""
    meter, started = Meter(Spent(), conversation.record.controls.usage), time.monotonic()
    conversation.watchers.add(meter.see)
    try:
        yield meter, lambda: meter.spent(time.monotonic() - started)
    finally:
        conversation.watchers.discard(meter.see)


async def _ask(
    core: Core,
    conversation: Conversation,
    kind: Kind[T],
    text: str,
    caller: CallerEnv,
    seconds: float,
    on_spent: Callable[[Spent], object],
) -> Consulted[T]:
    session, value, problem, turns = conversation.record.session, None, None, list[Turn]()
    with metered(conversation) as (meter, spent):

        def tell(change: Change) -> None:
            if isinstance(change, UsageChanged | ToolChanged):
                # Once the meter has seen it too.
                asyncio.get_running_loop().call_soon(lambda: on_spent(spent()))

        conversation.watchers.add(tell)
        try:
            async with asyncio.timeout(seconds):
                value, turns = await ask_typed(conversation, kind, text, caller, meter=meter)
        except TimeoutError:
            problem = Problem("failed", f"{session.agent_name} gave no {kind.noun} within {seconds:g} s.")
        except DeckError as error:
            problem = error.problem
        finally:
            conversation.watchers.discard(tell)
            on_spent(used := spent())
    denied = tuple(title for turn in turns for title in turn.denied)
    value, problem = core.redactor.record((value, problem))
    return Consulted(value, problem, session.agent, session.id, used, conversation.link.enforced, denied)


async def _close(sessions: Sessions, making: asyncio.Task[Session], caller: CallerEnv) -> None:
    with contextlib.suppress(DeckError):
        conversation = await sessions.open((await making).id)
        await conversation.disconnect()
        await sessions.throw_away(conversation.record.session.id, caller)
