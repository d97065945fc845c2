"""Work in the background ends, and says why, when the disk fails it."""

import errno
import json

import pytest

from splashdeck.model.base import now
from splashdeck.model.limits import UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.plan_files import read_blueprint
from splashdeck.model.plans import Revision, WorkPlan
from splashdeck.model.problems import DeckError
from tests.support import steps as s
from tests.support.commands import api
from tests.support.decks import opened
from tests.support.tasks import CHECK, GREEN

CAUSE = "Cannot use /somewhere: Input/output error."


async def broken(*_, **__):
    raise OSError(errno.EIO, "Input/output error", "/somewhere")


@pytest.fixture
async def deck(world):
    async with opened(world) as deck:
        yield deck


async def test_a_race_finishes_without_its_judge(world, deck, monkeypatch):
    monkeypatch.setattr("splashdeck.services.races.races.ask_judge", broken)
    world.configure("[tasks]\nat_once = 1")
    world.play(GREEN)
    world.play(s.edit("colour.txt", "colour = green\n# Painted\n"))
    task = api.CreateTask("key", str(world.repo), "Paint", (CHECK,))
    race = await deck.races.create(api.CreateRace(task, ("fake", "fake"), "fake"), world.env)
    race = await deck.races.get(race.id, wait=True)
    assert (race.state, race.judgement.problem.message) == ("finished", CAUSE)


async def test_a_scheduled_resume_lapses(world, deck, monkeypatch):
    monkeypatch.setattr("splashdeck.services.sessions.link.for_session", broken)
    record = deck.sessions.record((await deck.sessions.create(api.CreateSession(str(world.repo)), world.env)).id)
    await record.update(state="failed", limit=UsageLimit(None, Policy()))
    await deck.resumes.schedule(record.session.id, now(), world.env)
    await deck.core.background.finished()
    assert (record.session.state, record.session.problem.message, deck.is_busy) == ("failed", CAUSE, False)


async def test_a_plan_goes_back_to_review(world, deck, monkeypatch):
    monkeypatch.setattr("splashdeck.services.design.rounds.consult", broken)
    first = Revision(1, now(), read_blueprint(json.dumps({"title": "Paint", "tasks": [{"id": "a", "prompt": "Go"}]})))
    plan = await deck.plans.book.write(WorkPlan("abc", "", str(world.repo), now(), "review", (first,)))
    await deck.designs.critique(api.CritiquePlan(plan.id), world.env)
    plan = await deck.plans.get(plan.id, wait=True)
    assert (plan.state, plan.problem.message) == ("review", CAUSE)


async def test_setup_names_the_cause(world, deck, monkeypatch):
    monkeypatch.setattr("splashdeck.services.workspace.snapshot", broken)
    (world.repo / ".splashdeck.toml").write_text('setup = "true"')
    project = await deck.projects.add(str(world.repo), world.env)
    deck.projects.files.trust(project, deck.projects.files.find(project).digest, world.env)
    session = await deck.sessions.create(api.CreateSession(str(world.repo), worktree=True), world.env)
    with pytest.raises(DeckError, match=CAUSE):
        await (await deck.sessions.open(session.id)).link.preparer.wait()
