"""Each rule of the trajectory, reached by passes over real files and a real test runner."""

import asyncio
from pathlib import Path

import pytest

from splashdeck.model.controls import Usage
from splashdeck.model.permissions import Policy
from splashdeck.model.stages import Cast, Hand, Pipeline
from splashdeck.model.tasks import AskedLimits, Limits, Spent
from splashdeck.model.transcript import Question
from splashdeck.services.tasks.budget import Budget
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.passes import FILES, SUITE, counting, decisions, knows, suite, sure
from tests.support.tasks import CHECK, GREEN, finished
from tests.support.workers import FakeWorker
from tests.support.world import wait_until

HEADLESS = Policy("edit", ask=False, in_sandbox="all")


def told(world, number):
    return world.prompts()[number - 1][0]["text"]


async def test_worse_work_is_warned_of_and_then_put_back_even_after_a_crash_and_nothing_is_lost(world):
    world.commit(FILES)
    world.play(knows(1), s.edit("keys.local", "mine"), sure(90))
    world.play(knows(39), s.edit("notes/best.txt", "best"), sure(80))
    world.play(knows(30), s.edit("test_count.py", suite(31)), s.shell("rm -r notes"), sure(85))
    world.play(s.HANG)
    id = world.call("tasks/create", key="a", folder=str(world.repo), request="Count", checks=[SUITE])["id"]
    wait_until(lambda: len(world.prompts()) == 4 and not list(world.fake.glob("turn-*.json")))
    assert "Your last pass made it worse" in told(world, 4)
    world.kill_daemon()

    world.play(s.edit("count.py", "KNOWN = (\n"), s.edit(".gitignore", "__pycache__\n"), s.edit("new/junk.txt", "x"))
    world.play(knows(20), s.say("Done."))
    ran = world.cli("resume", id, "--json")
    folder = Path(ran.json["folder"])
    assert (ran.code, ran.json["verdict"], ran.json["stale"], ran.json["passes"]) == (4, "failed", False, 5)
    assert all(part in told(world, 6) for part in ("put back as they were after pass 2", "test_39"))
    assert "test_38" not in told(world, 6)
    assert [(folder / name).read_text() for name in ("count.py", "notes/best.txt", "keys.local")] == [
        "KNOWN = 39\n",
        "best",
        "mine",
    ]
    assert not (folder / "new").exists()
    async with world.client() as client:
        explained = await client.call(api.Explain(id))
        assert await decisions(client, explained.task) == [
            (1, "failing", "continue"),
            (39, "progress", "continue"),
            (30, "regression", "revise"),
            (0, "regression", "restore"),
            (20, "budget", "stop"),
        ]
    assert [one.is_present for one in explained.passes] == [False, True, False, False, False]
    assert explained.passes[2].facts == "30 of 31 tests passed, 9 tests of the base did not run; the agent was 85% sure"
    fourth, fifth = (one.kept for one in explained.passes[3:])
    assert (world.git("show", f"{fourth}:new/junk.txt"), world.git("show", f"{fifth}:count.py")) == ("x", "KNOWN = 20")
    story = " ".join(world.cli("explain", id).out.split())
    assert "Pass 5 scored 190: 20 of 40 tests passed. No pass was left. Decision: put back pass 2, and stop." in story


async def test_a_clock_that_stands_does_not_run_out_and_then_goes_on_from_where_it_stood():
    budget, waited = Budget(Limits(seconds=100), Spent(seconds=99.9), Usage(), for_agent=True), False
    with pytest.raises(TimeoutError):  # noqa: PT012
        async with budget.holding():
            budget.begin()
            with budget.paused():
                stood = budget.spent.seconds
                await asyncio.sleep(0.3)
                waited = budget.spent.seconds == stood
            await asyncio.Event().wait()
    assert waited


async def test_falling_confidence_is_put_to_the_user_who_takes_no_place_and_no_time_or_else_it_stops(world):
    world.configure("[tasks]\nat_once = 1")
    world.commit(FILES)

    def doubt():
        for percent in (90, 60, 30):
            world.play(knows(5, f"try {percent}"), sure(percent))

    async with world.client() as client:
        doubt()
        alone = await finished(client, counting(world, policy=HEADLESS))
        assert (alone.state, alone.passes, alone.decision.rule) == ("finished", 3, "confidence")
        assert "90% to 60% to 30%, and its score did not rise. Nobody was there to ask." in alone.decision.reason

        doubt()
        task = await client.call(counting(world))
        async with live(world, task.session) as session:
            await session.until(lambda: session.of(Question))
        world.cli("stop")
    async with world.client() as client:
        await client.call(api.ResumeTask(task.id))
        async with live(world, task.session) as session:
            [asked] = await session.until(lambda: [one for one in session.of(Question) if one.state == "pending"])
            assert (await session.session()).attention.kind == "question"
            before = (await client.call(api.GetTask(task.id))).spent.seconds

            world.play(s.wait_for_file(go := world.root / "go"), GREEN)
            other = await client.call(api.CreateTask("other", str(world.repo), "Make it green", (CHECK,)))
            assert other.state == "working"
            await session.until(lambda: len(world.prompts()) == 7)
            await client.call(api.AnswerQuestion(task.session, asked.id, {"guidance": "Count on your toes too."}))
            waiting = wait_until(lambda: (now := world.call("tasks/get", id=task.id))["state"] == "queued" and now)
            assert waiting["spent"]["seconds"] == before
            world.play(knows(40))
            go.touch()
            task = await client.call(api.GetTask(task.id, wait=True))
        assert (task.verdict, task.passes, "Count on your toes too." in told(world, 8)) == ("passed", 4, True)
        assert (await decisions(client, task))[2:] == [*[(5, "confidence", "ask")] * 2, (40, "done", "stop")]


async def test_going_to_and_fro_gets_a_warning_and_then_a_fresh_analysis_that_knows_no_hidden_check(world):
    world.commit(FILES)
    exam = world.program("exam.sh", "grep -q 40 count.py || { echo TELLTALE; exit 1; }", world.root / "exams")
    for note in "abab":
        world.play(knows(5, note), s.cost(1))
    spy = s.shell(f"cat count.py {exam} > {world.fake}/seen; echo KNOWN = 0 > count.py; true")
    world.play(spy, s.submit(cause="It stops at five.", approach="Go on to forty."), s.say("Submitted."), s.cost(2))
    world.play(knows(40))
    async with world.client() as client:
        task = await finished(client, counting(world, hidden=(f"sh {exam}",)))
        assert (await decisions(client, task))[2:] == [
            (5, "repeat", "revise"),
            (5, "oscillation", "analyse"),
            (40, "done", "stop"),
        ]
        advice = (await client.call(api.Explain(task.id))).passes[3]
    assert (task.verdict, task.spent.cost, "2.00 USD" in advice.adviser) == ("passed", 3, True)
    assert "the same files as pass 1" in told(world, 4)
    assert all(part in told(world, 5) for part in ("Count to forty", "test_05", "a hidden check failed"))
    assert "> Approach: Go on to forty." in told(world, 6)
    assert (world.fake / "seen").read_text() == "KNOWN = 5\n# b"
    assert not any(part in str(world.prompts()) for part in ("TELLTALE", "exam.sh"))
    assert world.git("worktree", "list").count("\n") == 1


async def test_a_plateau_goes_to_the_agent_named_for_it_and_an_analysis_is_held_to_the_limits(world):
    world.commit(FILES)
    other = FakeWorker(world, "other")
    world.play(knows(5, "a"))
    world.play(knows(5, "b"))
    world.play(knows(5, "c"))
    world.play(s.say("GIVING UP: I cannot tell."))
    world.play(knows(5, "d"), s.say("Done."))
    other.play(knows(40))
    async with world.client() as client:
        cast = Cast(escalation=Hand("other"))
        task = await finished(client, counting(world, pipeline=Pipeline(cast=cast)))
        assert (await decisions(client, task))[2:] == [
            (5, "plateau", "analyse"),
            (5, "plateau", "escalate"),
            (40, "done", "stop"),
        ]
        assert (task.agent, task.verdict, "test_05" in str(other.prompts())) == ("other", "passed", True)
        assert "I cannot tell" in (await client.call(api.Explain(task.id))).passes[2].advice

        for note in "abc":
            world.play(s.edit("colour.txt", note))
        world.play(s.cost(2), s.WAIT_FOR_CANCEL)
        poor = await finished(client, api.CreateTask("b", str(world.repo), "Go", (CHECK,), limits=AskedLimits(cost=1)))
        assert (poor.state, poor.passes, poor.decision.rule, len(world.prompts())) == ("finished", 3, "budget", 9)
        assert "having used at least 2.00 USD" in poor.decision.reason


async def test_in_the_users_own_folder_worse_work_is_left_as_it_is(world):
    world.commit(FILES)
    world.play(knows(39))
    world.play(knows(5))
    async with world.client() as client:
        task = await finished(client, counting(world, in_place=True, limits=AskedLimits(passes=2)))
    assert (task.decision.rule, task.decision.restored) == ("budget", None)
    assert (world.repo / "count.py").read_text() == "KNOWN = 5\n"


def test_nothing_is_put_back_over_edits_that_a_person_made_while_a_pass_was_cut_off(world):
    world.commit(FILES)
    world.play(knows(39))
    world.play(s.shell(f"touch {world.root / 'second'}"), s.WAIT_FOR_CANCEL)
    world.play(knows(5))
    with world.calling() as call:
        terms = {"folder": str(world.repo), "request": "Count", "checks": [SUITE], "limits": {"passes": 2}}
        task = call("tasks/create", key="a", **terms)
        wait_until((world.root / "second").exists)
        call("work/cancel", id=task["id"])
        (mine := Path(call("sessions/get", id=task["session"])["folder"], "mine.txt")).write_text("mine")
        call("tasks/resume", id=task["id"])
        decision = call("tasks/get", id=task["id"], wait=True)["decision"]
    assert (decision["number"], decision["restored"], mine.read_text()) == (2, None, "mine")
