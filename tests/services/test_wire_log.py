import gc
import json
import weakref
from datetime import UTC, datetime

from splashdeck.api.events import Logged
from splashdeck.model.controls import RateLimit
from tests.support.commands import api
from tests.support.decks import opened
from tests.support.live import live
from tests.support.steps import quota, repeat, say, send, stderr, tool

SECRET = "ghp_" + "a1B2" * 9


async def test_the_log_shows_both_directions_and_no_part_of_a_secret_or_the_account(world):
    world.play(
        *(say(SECRET[start : start + 10]) for start in range(0, len(SECRET), 10)),
        tool("a", output=f"line\n{SECRET}"),
        tool("b", output="x" * 200_000),
        send(method="auth/status_update", params={"email": "someone@example.test"}),
        stderr("A warning\n"),
    )
    async with live(world) as session:
        assert await session.call(api.WatchLog(session.id)) == ()
        await session.turn(f"Use {SECRET}")

        def logged():
            return [frame for event in session.events if isinstance(event, Logged) for frame in event.frames]

        await session.until(lambda: {"result #3", "text"} <= {frame.label for frame in logged()})
        frames = logged()
        assert [(frame.source, frame.label) for frame in frames[:2]] == [
            ("splashdeck", "initialize"),
            ("agent", "result #1"),
        ]
        assert json.loads(frames[4].text)["params"]["prompt"] == [{"type": "text", "text": "Use ghp_[redacted]"}]
        assert [frame.number for frame in frames] == list(range(1, len(frames) + 1))
        assert not [frame for frame in frames if "a1B2" in frame.text or "someone" in frame.text]
        assert [frame.text for frame in frames if frame.size > 200_000] == [""]
        printed = world.cli("sessions", "log", session.id[:6]).out.splitlines()
        assert printed[0].split(maxsplit=3)[1:] == ["splashdeck", "initialize", frames[0].text]
        assert "a1B2" not in "".join(printed)

        world.play(repeat(2000, say("word ")))
        await session.turn()
        assert len(await session.call(api.WatchLog(session.id))) == 500


async def test_rate_limits_are_kept_beside_the_other_figures(world):
    hours = {"meterId": "5h", "label": "5 hours", "usedPercent": 40, "resetsAt": "2031-01-01T10:00:00Z"}
    world.play(quota(hours, {"meterId": "spend", "used": 30, "limit": 20, "status": "exceeded", "resetsAt": "soon"}))
    async with live(world) as session:
        await session.turn()
        assert (await session.controls()).usage.limits == (
            RateLimit("plan/5h", "5 hours", 0.4, datetime(2031, 1, 1, 10, tzinfo=UTC)),
            RateLimit("plan/spend", "spend", 1, None, exceeded=True),
        )


async def test_only_the_last_sessions_keep_what_their_agents_left(world, monkeypatch):
    monkeypatch.setattr("splashdeck.services.sessions.sessions.KEPT_LOGS", 1)
    async with opened(world) as deck:

        async def begin():
            session = await deck.sessions.create(api.CreateSession(str(world.repo), worktree=False), world.env)
            conversation = await deck.sessions.open(session.id)
            return conversation, weakref.ref(await conversation.link.connect(world.env))

        _, *ended = begun = [await begin() for _ in range(3)]
        for conversation, _ in ended:
            await conversation.disconnect()
        await deck.sessions.create(api.CreateSession(str(world.repo), worktree=False), world.env)
        gc.collect()
        kept = [(bool(one.log.watch(lambda frames: None)), engine() is not None) for one, engine in begun]
        assert kept == [(True, True), (False, False), (True, True)]
