from msgspec.structs import replace

from splashdeck.model.archive import Archived
from splashdeck.model.base import now
from splashdeck.model.board import board
from splashdeck.model.headings import heading_of
from splashdeck.model.landings import Landed, Queued
from splashdeck.model.permissions import Policy
from splashdeck.model.races import Entrant, Race
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import Contract, Limits, Progress, Task

CONTRACT = Contract("Paint", "fake", "base", ("true",), Limits(), Policy())
LANDED = Landed(now(), "main", "c" * 40, "tree", "me", False)


def task(id, state="finished", verdict="passed", **fields):
    return replace(Task(id, id, id, CONTRACT, now(), state, verdict), **fields)


def lanes(tasks, races=(), most=None, archived=()):
    sessions = {
        one.session: Session(one.session, "shop", "fake", "Fake", "", "/", now(), now(), task=one.id)
        for one in reversed(tasks)
    }
    sessions |= {id: replace(sessions[id], archived=Archived(now())) for id in archived}
    whole = {one.id: one for one in reversed(tasks)}
    columns = board({id: heading_of(one) for id, one in whole.items()}, whole.get, races, sessions, most or {})
    return {c.lane: (c.total, *(card.id for card in c.cards)) for c in columns}


def test_each_task_stands_in_one_lane_and_a_lane_gives_its_first_cards():
    tasks = [
        task("second", "queued", progress=Progress("", place=2)),
        task("next", "queued", progress=Progress("", place=1)),
        task("landing", queued=Queued("merging", "Merging")),
        task("suspect", verdict="suspect"),
        task("superseded", session="suspect"),
        task("earlier", "applied", session="suspect", landing=LANDED),
        task("shelved"),
        task("red", verdict="failed"),
        task("cancelled", "cancelled"),
    ]
    assert lanes(tasks, most={"stopped": 2}, archived=["shelved"]) == {
        "working": (1, "landing"),
        "queued": (2, "next", "second"),
        "review": (1, "suspect"),
        "stopped": (3, "shelved", "red"),
        "landed": (1, "earlier"),
    }


def test_a_race_is_one_card_that_works_until_all_of_it_is_over_or_one_has_landed():
    race = Race("race", now(), (Entrant("a", "A"), Entrant("b", "B")))
    assert lanes([task("a"), task("b", "working")], [race]) == {"working": (1, "race")}
    assert lanes([task("a"), task("b")], [replace(race, state="judging")]) == {"working": (1, "race")}
    assert lanes([task("a"), task("b", "failed")], [replace(race, state="finished")]) == {"review": (1, "race")}
    won = [task("a", "working"), task("b", "applied", landing=LANDED)]
    assert lanes(won, [replace(race, picked="b")]) == {"landed": (1, "race")}
