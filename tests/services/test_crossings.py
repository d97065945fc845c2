"""Where agent history, forks, rewinds and handoffs meet."""

from datetime import timedelta

import pytest

from splashdeck.model.base import now
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Rewind, Session, Span, Standing
from splashdeck.model.transcript import Message
from splashdeck.services.rewind.targets import Targets
from tests.support import steps as s
from tests.support.commands import api
from tests.support.kept import keeps, row, turns
from tests.support.live import live
from tests.support.rewinding import go, preview, turn


async def imported(client):
    return (
        await client.call(api.KeepPreview((await client.call(api.PreviewHistory("fake", "one"))).session.id))
    ).session


def deleted(world):
    return [message["params"]["sessionId"] for message in world.received() if message["method"] == "session/delete"]


async def test_deleting_an_agents_history_takes_what_rewinds_left_there(world):
    keeps(world, [row("one", world.repo)], turns(0, 1))
    async with world.client() as client:
        id = (await imported(client)).id
    async with live(world, id) as session:
        keeps(world, [row("one", world.repo, "2999-01-01T00:00:00Z")])
        assert (await session.call(api.CheckHistory(id))).history.newer
        await go(session, await preview(session), files=False)
        assert not (await session.session()).history.newer
        with pytest.raises(DeckError, match="afresh"):
            await session.call(api.RefreshHistory(id))
        await turn(session)
        await go(session, await preview(session), files=False)
        after = await session.call(api.DeleteHistory(id, ""))
        assert (deleted(world), after.history.former) == (["fake-session", "one"], ())
        assert not any(point.conversation for point in await session.call(api.ListPoints(id)) if not point.undo)


async def test_a_conversation_that_was_left_and_then_imported_stays_with_its_new_session(world):
    keeps(world, [row("one", world.repo)], turns(0, 1))
    async with world.client() as client:
        id = (await imported(client)).id
    async with live(world, id) as session:
        await go(session, await preview(session), files=False)
        assert (await imported(session)).id != id
        plan = await preview(session, undo=True)
        assert not plan.conversation.remembers
        await go(session, plan, files=False)
        world.play(s.usage_limit())
        await turn(session)
        assert "Answer 1" in world.prompts()[-1][0]["text"]
        after = await session.call(api.DeleteHistory(id, "fake-session"))
        assert (deleted(world), after.limit) == (["fake-session"], None)


async def test_the_agent_that_took_over_hears_of_a_rewind_in_the_first_session(world):
    async with live(world) as first:
        world.play(s.shell("echo green > colour.txt"), s.say("Green."))
        await turn(first)
        heir = await first.call(api.OpenHandoff(first.id, "fake"))
        await first.call(api.RunHandoff(heir.id, "Go on"))
        await go(first, await preview(first))
    async with live(world, heir.id) as second:
        plan = await preview(second)
        assert (plan.point.text, "not have the brief" in plan.conversation.notes[-1]) == ("The handoff's brief", True)
        await turn(second)
    assert "Read them again before you go on: 'colour.txt'" in world.prompts()[-1][0]["text"]


async def test_a_limit_is_told_once_and_its_resume_lapses_when_the_user_has_gone_on_at_the_agent(world):
    async with live(world) as session:
        world.play(s.say("Quota exceeded"), s.usage_limit(now() + timedelta(hours=1)))
        assert (await session.turn("Go")).problem.detail == ""
        await session.call(api.ScheduleResume(session.id))
        await session.call(api.Disconnect(session.id))
        stopped = [s.user_said("Go"), s.say("Quota exceeded")]
        for more, is_scheduled in (([], True), (turns(1), False)):
            keeps(world, replay=[*stopped, *more])
            assert bool((await session.call(api.RefreshHistory(session.id))).session.limit) == is_scheduled


@pytest.mark.parametrize(("opening", "expected"), [(1, 1), (None, 3)])
async def test_an_undo_does_not_bring_back_a_request_that_has_landed(opening, expected):
    rewind = Rewind(5, now(), "A rewind", False, None, Standing((), opening=1))
    fields = {"opening": opening, "set_aside": (Span(3, 4),), "rewinds": (rewind,)}
    session = Session("s", "p", "fake", "Fake", "A title", "/shop", now(), now(), **fields)
    targets = Targets(session, 5, {id: Message(id, "user", "Go") for id in (1, 3)}, {})
    assert (await targets.standing_at(None, targets.find(None, undo=True))).opening == expected
