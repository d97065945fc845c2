"""Contracts, limits, the queue, giving up, and going on after a stop."""

import contextlib
import os
import pty
import sqlite3
from datetime import timedelta
from pathlib import Path

import pytest

from splashdeck.api.events import TaskChanged
from splashdeck.model.agents import LEAST_COST
from splashdeck.model.base import new_id, now
from splashdeck.model.problems import DeckError
from splashdeck.model.sandbox import Isolation
from splashdeck.model.tasks import AskedLimits
from splashdeck.model.transcript import Message
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.tasks import CHECK, GREEN, finished, outcome, run
from tests.support.world import wait_until

BLUE = s.edit("colour.txt", "colour = blue\n")


def wanted(world, checks=(CHECK,), **terms):
    return api.CreateTask(new_id(), str(world.repo), "Make it green", checks, **terms)


async def story(client, task):
    return "\n".join(f"{step.text}\n{step.detail}" for step in (await client.call(api.Explain(task.id))).story)


def test_uncommitted_changes_are_left_out_unless_included_and_the_users_files_are_only_read(world):
    base = world.commit({"notes.txt": "old\n", "gone.txt": "x\n"})
    for name in ("notes.txt", "staged.txt", "untracked.txt"):
        (world.repo / name).write_text("new\n")
    (world.repo / "gone.txt").unlink()
    world.git("add", "staged.txt")
    before = (world.repo / ".git/index").read_bytes()

    world.play(GREEN)
    without = run(world, check="grep old notes.txt")
    assert (without.code, "changes to gone.txt, notes.txt, staged.txt were left out" in without.err) == (0, True)

    world.play(GREEN)
    task = run(world, "--include-changes", check="grep new notes.txt && ls").json
    included, found = task["contract"]["included"], task["verification"]
    assert (task["verdict"], found["base"], found["changed"]) == ("passed", included, ["colour.txt"])
    assert found["results"][0]["output"].split() == ["new", "colour.txt", "notes.txt", "staged.txt"]
    assert world.git("rev-parse", f"refs/splashdeck/{task['task']}/included^") == task["contract"]["base"] == base
    assert ((world.repo / ".git/index").read_bytes(), world.git("stash", "list")) == (before, "")
    assert world.call("work/verify", id=task["task"], checks=["true"])["contract"]["included"] == included


@pytest.mark.fresh
def test_a_terminal_is_asked_about_changes_and_gets_a_live_line_that_leaves_no_trace(world):
    (world.repo / "colour.txt").write_text("colour = green\n")
    world.play(s.edit("more.txt", "x"))
    ours, theirs = pty.openpty()
    running = world.start("run", "Go", "--verify", CHECK, "--json", stdin=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "r+b", buffering=0) as terminal, contextlib.suppress(OSError):
        while b"[y/N]" not in shown:
            shown += terminal.read(4096)
        terminal.write(b"y\n")
        while more := terminal.read(4096):
            shown += more
    assert running.wait() == 0
    left = [line.rpartition(b"\r\x1b[K")[2] for line in shown.split(b"\r\n")]
    assert (b"Checking a" in shown, any(b"Checking a" in line for line in left)) == (True, False)


async def test_the_agent_is_told_the_visible_terms_each_time_and_may_give_up(world):
    world.play(BLUE, s.say("I could end with `GIVING UP: <your reason>`, but will not."))
    world.play(s.say("GIVING UP: green is not a colour here."))
    result = run(world, "--hidden-check", "test -e the-answer", "--path", "./colour.txt", "--apply")
    assert (*outcome(result), result.json["passes"]) == (1, "gave_up", "failed", 2)
    for prompt, preface in world.prompts():
        assert all(part in preface["text"] for part in (CHECK, "GIVING UP:", "repository: colour.txt"))
        assert "the-answer" not in preface["text"] + prompt["text"]
    assert world.messages(result.json["session"])[0] == ("user", "Make it green")
    async with world.client() as client:
        task = await client.call(api.GetTask(result.json["task"]))
        assert "The agent gave up: green is not a colour here." in await story(client, task)
        with pytest.raises(DeckError, match="nothing to resume"):
            await client.call(api.ResumeTask(task.id))


async def test_checks_are_detected_on_the_base_and_need_a_sandbox_or_consent(world):
    world.commit({"Makefile": f"test:\n\t{CHECK}\n"})
    (world.repo / "Makefile").write_text("check:\n\ttrue\n")
    bare = Isolation(sandbox=False)
    async with world.client() as client:
        for isolation in (Isolation(), bare):
            preview = await client.call(api.PreviewTask(str(world.repo), isolation=isolation))
            assert (preview.checks, preview.source, preview.uncommitted) == (("make test",), "detected", ("Makefile",))
            assert preview.needs_consent == (isolation is bare)
        world.play(GREEN)
        task = await finished(client, wanted(world, (), isolation=bare))
        assert (task.verdict, task.verification.results) == ("unverified", ())
        assert "not run without a sandbox or your consent: make test" in await story(client, task)
        with pytest.raises(DeckError, match="No check is named"):
            await client.call(api.Verify(task.id))
        world.play(GREEN)
        task = await finished(client, wanted(world, (), isolation=bare, run_detected=True))
        assert (task.verdict, "detected on the base: make test" in await story(client, task)) == ("passed", True)


async def test_tasks_queue_in_order_and_their_clock_and_setup_wait_too(world):
    world.configure("[tasks]\nat_once = 1\nmax_passes = 2")
    world.commit({".splashdeck.toml": 'setup = "echo agreed > made"', ".gitignore": "made\n"})
    world.play(s.WAIT_FOR_CANCEL)
    world.play(GREEN)
    async with world.client() as client:
        await client.call(
            api.TrustProjectFile(str(world.repo), (await client.call(api.GetProjectFile(str(world.repo)))).digest)
        )
        with pytest.raises(DeckError, match="passes, 3, is above the ceiling of 2"):
            await client.call(wanted(world, limits=AskedLimits(passes=3)))
        first, second, third = [await client.call(wanted(world, (f"{CHECK} && grep agreed made",))) for _ in range(3)]
        assert [(task.state, task.progress.place) for task in (first, second, third)] == [
            ("working", None),
            ("queued", 1),
            ("queued", 2),
        ]
        (world.repo / ".splashdeck.toml").write_text('setup = "echo changed > made"')
        assert (await client.call(api.Cancel(second.id))).task.state == "cancelled"
        assert (await client.call(api.GetTask(third.id))).progress.place == 1
        made = Path((await client.call(api.GetSession(third.session))).folder, "made")
        wait_until(world.prompts)
        assert not made.exists()
        let_in = now()
        await client.call(api.Cancel(first.id))
        third = await client.call(api.GetTask(third.id, wait=True))
        assert (third.verdict, third.contract.limits.passes, made.read_text()) == ("passed", 2, "agreed\n")
        assert third.spent.seconds < (now() - let_in).total_seconds() + 0.1


async def test_cost_stops_a_turn_and_tokens_stop_the_next_pass(world):
    async with world.client() as client:
        world.play(s.cost(0.5), GREEN, s.cost(1.25), s.WAIT_FOR_CANCEL)
        task = await finished(client, wanted(world, limits=AskedLimits(cost=1)))
        assert (task.state, task.problem.message) == (
            "failed",
            "The task reached its limit of 1.00 USD, having used 1.25 USD.",
        )
        assert "The limit on cost was enforced" in await story(client, task)
        with pytest.raises(DeckError, match="reached its limit"):
            await client.call(api.ResumeTask(task.id))

        unpriced = s.update("usage_update", used=100, _meta={LEAST_COST: {"amount": 1.5, "currency": "USD"}})
        world.play(s.cost(0.5), GREEN, unpriced, s.WAIT_FOR_CANCEL)
        task = await finished(client, wanted(world, limits=AskedLimits(cost=1)))
        assert (task.spent.cost, "having used at least 1.50 USD" in task.problem.message) == (None, True)
        assert "The limit on cost was not enforced" in await story(client, task)
        assert (await client.call(api.WatchSession(task.session))).controls.usage.cost is None

        # An agent need not report a context whose size has not changed.
        tools = [step for id in "abcd" for step in (s.tool(id), s.tool_update(id, status="completed"))]
        world.play(s.cost(0), *tools, s.WAIT_FOR_CANCEL)
        task = await finished(client, wanted(world, limits=AskedLimits(tokens=250)))
        assert (task.state, "limit of 250 tokens" in task.problem.message) == ("failed", True)

        usage = {"totalTokens": 600, "inputTokens": 500, "outputTokens": 100}
        world.play(BLUE, s.answer(stopReason="end_turn", usage=usage))
        task = await finished(client, wanted(world, limits=AskedLimits(tokens=500, cost=1)))
        assert (task.state, task.verdict, task.passes, task.spent.tokens) == ("finished", "failed", 1, 600)
        told = await story(client, task)
        assert all(part in told for part in ("tokens was advisory", "cost had no effect", "limit of 500 tokens"))


def test_after_a_crash_tasks_wait_for_review_and_resume_with_what_is_left(world):
    world.configure("[tasks]\nat_once = 1")
    world.play(BLUE)
    world.play(s.HANG)
    with world.calling() as call:
        terms = {"folder": str(world.repo), "checks": [CHECK], "limits": {"passes": 2}}
        cut, queued, dropped = (
            call("tasks/create", key=key, request=f"Task {key}", apply=True, **terms) for key in "abc"
        )
    wait_until(lambda: len(world.prompts()) == 2)
    world.kill_daemon()
    assert [(task["state"], task["progress"]) for task in world.call("tasks/list")] == [("interrupted", None)] * 3
    dropped = world.call("work/cancel", id=dropped["id"])["task"]
    assert (dropped["on_pass"], "lands" in dropped["problem"]["hint"]) == ("wait", False)
    assert "lands if it goes on and passes" in world.call("tasks/get", id=cut["id"])["problem"]["hint"]
    assert "To review" in world.cli("status").out
    assert len(world.prompts()) == 2

    world.play(s.edit("colour.txt", "colour = pink\n"))
    result = world.cli("resume", cut["id"], "--json")
    assert (*outcome(result), result.json["passes"], result.json["digest"]) == (
        4,
        "finished",
        "failed",
        2,
        cut["digest"],
    )
    assert ("Pass 2 of at most 2" in result.err, "Checking" in result.err) == (True, True)
    assert result.json["on_pass"] == "wait"
    assert all(part in world.prompts()[2][0]["text"] for part in ("cut off", CHECK))

    world.play(GREEN)
    result = world.cli("resume", queued["id"], "--output-format", "stream-json")
    assert (result.code, world.prompts()[3][0]["text"], world.git("show", "main:colour.txt")) == (
        0,
        "Task b",
        "colour = green",
    )
    assert '"type":"progress"' in result.out


async def test_a_task_that_stopped_at_a_usage_limit_goes_on_round_the_loop(world):
    world.play(s.usage_limit(now() + timedelta(hours=1)))
    world.play(BLUE)
    world.play(GREEN)
    async with live(world) as watcher:
        task = await finished(watcher, wanted(world))
        assert task.state == "failed"
        await watcher.call(api.ScheduleResume(task.session, now()))
        await watcher.until(lambda: [e for e in watcher.events if isinstance(e, TaskChanged) and e.task.passes == 2])
        task = await watcher.call(api.GetTask(task.id, wait=True))
        assert (task.state, task.verdict, len(world.prompts())) == ("finished", "passed", 3)


async def test_evidence_cannot_be_changed_and_a_changed_contract_is_not_relied_on(world):
    world.play(GREEN)
    task = run(world).json["task"]
    world.cli("stop")
    with contextlib.closing(sqlite3.connect(world.data.database)) as db, db:
        for statement in ("UPDATE evidence SET body = '{}'", "DELETE FROM evidence"):
            with pytest.raises(sqlite3.IntegrityError, match="insert-only"):
                db.execute(statement)
        db.execute("UPDATE tasks SET body = json_set(body, '$.contract.checks[0]', 'true', '$.digest', '')")
    async with world.client() as client:
        for command in (api.Verify(task), api.Apply(task)):
            with pytest.raises(DeckError, match="not the one that was agreed"):
                await client.call(command)


async def test_text_and_an_edit_after_the_turn_are_shown_and_make_the_verdict_stale(world):
    late = world.root / "late"
    world.play(GREEN, s.answer(), s.wait_for_file(late), s.say("One more thing."), s.shell("echo late > colour.txt"))
    async with world.client() as client:
        task = await client.call(wanted(world, (f"sleep 2; {CHECK}",)))
        async with live(world, task.session) as session:
            wait_until(lambda: world.call("tasks/get", id=task.id)["state"] == "verifying")
            late.touch()
            task = await client.call(api.GetTask(task.id, wait=True))
            await session.until(lambda: any("One more thing." in message.text for message in session.of(Message)))
        assert (task.stale, task.verdict, task.verification.verdict) == (True, "unverified", "passed")
        with pytest.raises(DeckError, match="changed since"):
            await client.call(api.Apply(task.id))


async def test_a_provider_failure_that_ends_the_turn_normally_is_explained_and_not_retried(world):
    async with world.client() as client:
        world.play(s.stderr("upstream: connection reset\n"), s.sleep(0.2))
        empty = await finished(client, wanted(world, ("true",)))
        told = await story(client, empty)
        assert (empty.verdict, "no output" in empty.reason, "connection reset" in told) == ("unverified", True, True)

        world.play(s.say("HTTP 401 Unauthorized"))
        denied = await finished(client, wanted(world, ("true",)))
        assert (denied.state, denied.verdict, "provider" in denied.problem.message) == ("failed", "unverified", True)

        world.play(s.shell("echo blue > colour.txt"))
        silent = await finished(client, wanted(world))
        assert (silent.verdict, len(world.prompts())) == ("failed", 3)


async def test_a_fork_of_a_tasks_work_is_held_to_its_hidden_checks_and_paths(world):
    world.play(GREEN)
    async with world.client() as client:
        task = await finished(client, wanted(world, hidden=("true",), allowed=("colour.txt",)))
        fork = (await client.call(api.ForkSession(task.session))).session
        again = await finished(client, api.Verify(fork.id, ("test -e colour.txt",)))
        assert (again.session, again.contract.hidden, again.contract.allowed) == (fork.id, ("true",), ("colour.txt",))


def test_bad_terms_are_refused_before_anything_is_made(world):
    world.git("branch", "old")
    world.commit({"colour.txt": "pink"})
    (world.repo / "colour.txt").write_text("blue")
    for flags, cause in (
        (["--max-cost", "nan"], "--max-cost"),
        (["--include-changes", "--exclude-changes"], "contradict"),
        (["--include-changes", "--base", "old"], "not on old"),
    ):
        result = run(world, *flags)
        assert (result.code, cause in result.err) == (2, True), result.err
    world.configure("[tasks]\nat_once = 0")
    assert "tasks.at_once has a value that it cannot take" in run(world).err
    assert world.git("branch", "--list", "splashdeck/*") == ""


async def test_a_check_may_not_count_on_a_file_that_it_would_not_get(world):
    world.commit({".gitignore": "build\nexam\n", "web/old.sh": CHECK})
    for name in ("web/mine.sh", "new/test_a.py", "exam/run.sh", "build/run.sh", "report.xml", "../outside.sh"):
        world.program(name, CHECK, world.repo)
    (world.repo / "report.xml").write_text("<testsuite/>")
    refused = [
        ({"checks": ("cd web && sh mine.sh",)}, "web/mine.sh, which is not committed"),
        ({"checks": ("pytest new/test_a.py::test_b",)}, "new/test_a.py, which is not committed"),
        ({"checks": ("pytest new",)}, "new, which is not committed"),
        ({"checks": (f"sh {world.repo}/build/run.sh",)}, "build/run.sh, which is not committed"),
        ({"hidden": ("sh exam/run.sh",)}, "exam/run.sh, which is not committed"),
        ({"hidden": ("sh ../outside.sh",)}, "cannot be hidden by that path"),
        ({"hidden": (f"sh {world.root}/outsid.sh",)}, "does not exist"),
    ]
    async with world.client() as client:
        for terms, message in refused:
            with pytest.raises(DeckError, match=message):
                await client.call(wanted(world, **terms))
        world.git("add", "web/mine.sh")
        world.play(GREEN)
        fine = ("sh web/mine.sh", "sh web/old.sh", ": build/run.sh --junitxml=report.xml tests/test_to_write.py .")
        assert (await finished(client, wanted(world, fine, changes="include"))).verdict == "passed"
