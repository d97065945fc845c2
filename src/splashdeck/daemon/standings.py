"""Adds to what clients are sent how each session, task and plan in it stands."""

from collections.abc import Iterable

from msgspec.structs import replace

from splashdeck.api.events import Event, PlanChanged, SessionChanged, TaskChanged
from splashdeck.daemon.deck import Deck
from splashdeck.model.plans import WorkPlan
from splashdeck.model.sessions import Session
from splashdeck.model.standings import Standings, TaskStanding, plan_standing, session_standing, task_standing
from splashdeck.model.tasks import Task


def standings_of(
    deck: Deck, sessions: Iterable[Session], tasks: Iterable[Task], plans: Iterable[WorkPlan]
) -> Standings:
    book = deck.tasks.book
    return Standings(
        {session.id: session_standing(session, book.get(session.task or "")) for session in sessions},
        {task.id: _of_task(deck, task) for task in tasks if task.session in deck.sessions.records},
        {plan.id: plan_standing(plan, book.get(plan.latest)) for plan in plans},
    )


def with_standings(deck: Deck, event: Event) -> Event:
    """Those of all that the change bears on, so that a face never shows a record beside an older standing."""
    book = deck.tasks.book
    match event:
        case SessionChanged(session):
            latest = book.get(session.task or "")
            standings = standings_of(deck, [session], [latest] if latest else [], ())
        case TaskChanged(task):
            session = deck.sessions.records[task.session].session
            plan = _plan(deck, session.worktree.plan if session.worktree else None)
            standings = standings_of(deck, [session], [task, *deck.races.rivals_of(task)], [plan] if plan else [])
        case PlanChanged(plan):
            whole = book.get(plan.latest)
            standings = standings_of(deck, (), [whole] if whole else [], [plan])
        case _:
            return event
    return replace(event, standings=standings)


def _of_task(deck: Deck, task: Task) -> TaskStanding:
    session = deck.sessions.records[task.session].session
    return task_standing(task, session, _plan(deck, task.plan), deck.races.rivals_of(task))


def _plan(deck: Deck, id: str | None) -> WorkPlan | None:
    return deck.plans.book[id] if id and id in deck.plans.book else None
