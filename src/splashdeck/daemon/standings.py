"""Adds to what clients are sent how each session, task, race and plan in it stands."""

from collections.abc import Iterable

from msgspec.structs import replace

from splashdeck.api.events import Event, PlanChanged, RaceChanged, SessionChanged, TaskChanged
from splashdeck.daemon.deck import Deck
from splashdeck.model.plans import WorkPlan
from splashdeck.model.races import Race
from splashdeck.model.sessions import Session
from splashdeck.model.standings import (
    Standings,
    plan_standing,
    race_standing,
    session_standing,
    task_standing,
)
from splashdeck.model.tasks import Task


def standings_of(
    deck: Deck, sessions: Iterable[Session] = (), tasks: Iterable[Task] = (), plans: Iterable[WorkPlan] = ()
) -> Standings:
    """A task brings its race, and the others in that."""
    book, named = deck.tasks.book, {task.id: task for task in tasks}
    races = {race.id: race for task in named.values() if (race := deck.races.of(task))}
    attempts = {id: _attempts(deck, race) for id, race in races.items()}
    named |= {task.id: task for each in attempts.values() for task in each}
    return Standings(
        {session.id: session_standing(session, book.get(session.task or "")) for session in sessions},
        {
            id: task_standing(task, record.session, _plan(deck, task.plan), attempts.get(task.race or "", ()))
            for id, task in named.items()
            if (record := deck.sessions.records.get(task.session))
        },
        {plan.id: plan_standing(plan, book.get(plan.latest)) for plan in plans},
        {id: race_standing(race, attempts[id]) for id, race in races.items()},
    )


def with_standings(deck: Deck, event: Event) -> Event:
    """Those of all that the change bears on, so that a face never shows a record beside an older standing."""
    book = deck.tasks.book
    match event:
        case SessionChanged(session):
            latest = book.get(session.task or "")
            standings = standings_of(deck, [session], [latest] if latest else [])
        case TaskChanged(task):
            session = deck.sessions.records[task.session].session
            plan = _plan(deck, session.worktree.plan if session.worktree else None)
            standings = standings_of(deck, [session], [task], [plan] if plan else [])
        case PlanChanged(plan):
            whole = book.get(plan.latest)
            standings = standings_of(deck, (), [whole] if whole else [], [plan])
        case RaceChanged(race):
            standings = standings_of(deck, tasks=_attempts(deck, race))
        case _:
            return event
    return replace(event, standings=standings)


def _attempts(deck: Deck, race: Race) -> list[Task]:
    return [task for entrant in race.entrants if (task := deck.tasks.book.get(entrant.task))]


def _plan(deck: Deck, id: str | None) -> WorkPlan | None:
    return deck.plans.book[id] if id and id in deck.plans.book else None
