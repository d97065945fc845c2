import asyncio
import contextlib
import sqlite3
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from splashdeck.model.base import now
from splashdeck.model.limit_rules import MARGIN
from splashdeck.model.limits import UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Permission
from splashdeck.services.handoff import resumes
from splashdeck.system import instance
from splashdeck.system.background import Background
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.world import wait_until

HOUR = timedelta(hours=1)


def sent(world):
    return [blocks[0]["text"].rpartition("\n")[2] for blocks in world.prompts()]


async def test_a_resume_has_the_stopped_turns_policy_does_not_loop_and_frees_the_queue(world):
    resets = now() + HOUR
    async with live(world) as session:
        world.play(s.say("You've hit your usage limit. Quota exceeded."))
        await session.turn("Tell me of limits")
        with pytest.raises(DeckError, match="not stopped at a usage limit"):
            await session.call(api.ScheduleResume(session.id))

        world.play(s.wait_for_file(world.root / "go"), s.usage_limit(resets))
        await session.send("Begin", policy=Policy("edit", ask=False))
        await session.send("And then", if_busy="queue")
        (world.root / "go").touch()
        await session.turns_ended(2)
        scheduled = await session.call(api.ScheduleResume(session.id))
        assert (scheduled.limit.resume, scheduled.attention) == (resets + MARGIN, None)

        world.play(s.usage_limit(resets))
        await session.call(api.ScheduleResume(session.id, now()))
        await session.turns_ended(3)
        again = await session.session()
        assert (again.limit.resume, again.attention.kind, sent(world)[1:]) == (None, "limit", ["Begin", "> Begin"])

        world.play(s.edit("a.txt", "a"), s.ask(s.command("make")))
        await session.call(api.ScheduleResume(session.id, now()))
        await session.turns_ended(5)
        assert [request.state for request in session.of(Permission)] == ["allowed", "denied"]
        assert sent(world)[3:] == ["> Begin", "And then"]


async def test_a_resume_lapses_or_is_cancelled_and_one_that_cannot_start_says_so(world):
    async with live(world) as session:
        for other_way in (api.SendPrompt(session.id, "Now"), api.Cancel(session.id), api.CancelResume(session.id)):
            world.play(s.usage_limit(now() + HOUR))
            await session.turn()
            await session.call(api.ScheduleResume(session.id))
            await session.call(other_way)
            assert not await session.call(api.CancelResume(session.id))
            while (await session.session()).is_busy:
                await asyncio.sleep(0.02)

        await session.call(api.Disconnect(session.id))
        world.manner({"initialize": [s.crash(3)]})
        await session.call(api.ScheduleResume(session.id, now()))
        await session.until(
            lambda: any("could not be resumed" in getattr(e, "text", "") for e in session.entries.values())
        )
        failed = await session.session()
        assert (failed.limit, failed.attention.kind, failed.draft, len(sent(world))) == (None, "failed", "", 4)


def test_a_resume_keeps_the_daemon_alive_and_is_made_up_for_after_a_crash(world):
    world.play(s.usage_limit())
    with world.calling() as call:
        id = call("sessions/create", folder=str(world.repo))["id"]
        call("sessions/turn", id=id, text="Begin")
    assert world.cli("sessions", "resume", id, "--at", "2h", "--json").json["resume"] > (now() + HOUR).isoformat()
    world.kill_daemon()

    world.configure("[daemon]\nidle_seconds = 0.05")
    daemon = world.daemon()
    time.sleep(0.3)
    assert instance.running(world.data) == daemon
    world.kill_daemon()

    world.configure()
    with contextlib.closing(sqlite3.connect(world.data.database)) as db, db:
        db.execute("UPDATE sessions SET body = json_set(body, '$.limit.resume', ?)", ((now() - HOUR).isoformat(),))
    wait_until(lambda: world.call("sessions/get", id=id)["outcome"] == "completed")
    assert (sent(world), world.call("sessions/get", id=id)["limit"]) == (["Begin", "> Begin"], None)


async def test_the_wall_clock_decides_after_a_sleep(monkeypatch):
    clock, fired = [now()], asyncio.Event()
    monkeypatch.setattr(resumes, "now", lambda: clock[0])
    monkeypatch.setattr(resumes, "GLANCE_SECONDS", 0.01)

    async def open(id):
        fired.set()
        return SimpleNamespace(record=record, in_turn=True)

    record = SimpleNamespace(session=SimpleNamespace(id="s", limit=UsageLimit(None, Policy(), resume=now() + HOUR)))
    sessions = SimpleNamespace(records={"s": record}, open=open)
    waiting = resumes.Resumes(SimpleNamespace(background=Background()), sessions, None, None)
    waiting.recover()
    await asyncio.sleep(0.05)
    assert not fired.is_set()
    clock[0] += 2 * HOUR
    await asyncio.wait_for(fired.wait(), 30)
    waiting.close()
