import asyncio
import signal
from pathlib import Path

import pytest

from splashdeck.api.events import TaskChanged
from splashdeck.model.permissions import Policy
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.tasks import CHECK, GREEN, outcome, run
from tests.support.world import SAY_WHO, from_outside, is_alive, wait_until


def test_work_is_done_in_a_worktree_and_checked_in_another_checkout(world):
    world.commit({".gitignore": "ignored\n"})
    world.play(GREEN, s.edit("ignored", "x"))
    result = run(world, check=f"{CHECK} && test ! -e ignored && touch made")
    assert outcome(result) == (0, "finished", "passed")
    folder, checkouts = Path(result.json["folder"]), list(world.data.root.glob("checkouts/**/made"))
    assert (folder.is_relative_to(world.repo), (folder / "made").exists(), checkouts) == (False, False, [])
    assert result.json["branch"] == f"splashdeck/make-it-green-{result.json['session']}"
    assert (world.git("status", "--porcelain"), len(world.git("worktree", "list").split("\n"))) == ("", 2)
    assert not is_alive(world.agent_pids()[0])


def test_a_claim_of_success_is_not_evidence(world):
    world.play(GREEN, s.say("All green."))
    assert outcome(run(world, "--max-passes", "1", check="true && false")) == (4, "finished", "failed")


@pytest.mark.parametrize(
    ("steps", "code"), [([], 5), ([s.say("It is fine.")], 5), ([s.say("HTTP 401 Unauthorized")], 1)]
)
def test_nothing_changed_is_never_verified_and_never_retried(world, steps, code):
    world.play(*steps)
    result = run(world, check="true")
    assert (result.code, result.json["verdict"], world.methods().count("session/prompt")) == (code, "unverified", 1)
    assert world.cli("apply", result.json["task"]).code == 6


def test_without_checks_the_work_is_unverified_until_it_is_given_some(world):
    world.play(GREEN)
    result = world.cli("run", "Go", "--json")
    assert outcome(result) == (5, "finished", "unverified")
    assert outcome(world.cli("verify", result.json["task"], "--verify", CHECK, "--json")) == (0, "finished", "passed")


@pytest.mark.parametrize("check", ["", " ", "# pytest"])
def test_a_check_that_runs_nothing_is_refused(world, check):
    assert run(world, check=check).code == 2


def test_a_failure_goes_back_to_the_agent_and_every_pass_is_explained(world):
    world.play(s.edit("colour.txt", "colour = blue\n"))
    world.play(GREEN)
    result = run(world, check=f"cat colour.txt; {CHECK}")
    assert (*outcome(result), result.json["passes"]) == (0, "finished", "passed", 2)
    assert "colour = blue" in world.prompts()[1][0]["text"]
    world.cli("stop")
    evidence = world.cli("explain", result.json["task"], "--json").json["evidence"]
    assert [(piece["type"], piece.get("verdict")) for piece in evidence] == [
        ("contract", None),
        ("attempt", None),
        ("stages", None),
        ("verification", "failed"),
        ("decision", None),
        ("attempt", None),
        ("stages", None),
        ("verification", "passed"),
        ("decision", None),
        ("account", None),
    ]
    assert "Verdict: passed. The check passed." in world.cli("explain", result.json["task"]).out


def test_the_loop_ends_when_the_agent_changes_nothing_more(world):
    world.play(s.edit("colour.txt", "colour = blue\n"))
    result = run(world, "--max-passes", "9")
    assert (*outcome(result), result.json["passes"]) == (4, "finished", "failed", 2)


def test_commands_and_edits_outside_the_worktree_are_not_granted(world):
    world.play(s.edit(world.repo / "colour.txt", "colour = green\n"), s.ask(s.command("rm -r /")))
    assert outcome(run(world, "--no-sandbox")) == (3, "blocked", "unverified")
    assert world.git("status", "--porcelain") == ""


def test_a_project_in_a_subfolder_is_worked_on_and_checked_there(world):
    world.commit({"app/colour.txt": "colour = red\n"})
    world.play(GREEN)
    assert run(world, "--repo", "app", "--apply").code == 0
    assert world.git("show", "--name-only", "--format=") == "app/colour.txt"


def test_an_edit_after_the_turn_makes_the_verdict_stale(world):
    checking, edited = world.root / "checking", world.root / "edited"
    world.play(GREEN, s.answer(), s.wait_for_file(checking), s.shell(f"echo late > colour.txt; touch {edited}"))
    result = run(world, check=f"touch {checking}; until test -e {edited}; do sleep 0.05; done; {CHECK}")
    assert (*outcome(result), result.json["stale"]) == (5, "finished", "unverified", True)
    assert result.json["verification"]["verdict"] == "passed"
    assert world.cli("apply", result.json["task"]).code == 6


@pytest.mark.parametrize("how", ["cancel", "interrupt", "stop", "kill"])
def test_a_task_stopped_in_its_checks_leaves_no_process_or_checkout_and_can_be_checked_later(world, how):
    world.play(GREEN)
    marker = world.root / "space"
    check = f"test -e {marker} || {{ {SAY_WHO} > {marker}; exec sleep 300; }}"
    running = world.start("run", "Go", "--verify", check)
    inner, space, started = wait_until(lambda: marker.exists() and marker.read_text()).split()
    pid = from_outside(int(inner), space, started)
    assert is_alive(pid)
    [task] = [task["task"] for task in world.cli("status", "--json").json["tasks"]]
    {
        "cancel": lambda: world.cli("cancel", task),
        "interrupt": lambda: running.send_signal(signal.SIGINT),
        "stop": lambda: world.cli("stop"),
        "kill": world.kill_daemon,
    }[how]()
    by_user = how in ("cancel", "interrupt")
    assert world.finish(running).code == (130 if by_user else 1)
    wait_until(lambda: not is_alive(pid))
    assert outcome(world.cli("status", task, "--json")) == (0, "cancelled" if by_user else "interrupted", "unverified")
    assert len(world.git("worktree", "list").split("\n")) == 2
    assert outcome(world.cli("verify", task, "--json")) == (0, "finished", "passed")


def test_a_task_runs_out_of_time(world):
    world.play(s.WAIT_FOR_CANCEL)
    result = run(world, "--timeout", "1")
    assert (*outcome(result), "ran out of time" in result.err) == (1, "failed", "unverified", True)
    assert not any(map(is_alive, world.agent_pids()))


def test_a_detached_task_goes_on_and_lands(world):
    world.play(s.wait_for_file(world.root / "go"), GREEN)
    result = run(world, "--detach", "--apply")
    assert outcome(result) == (0, "working", "unverified")
    assert world.cli("exec", "Hello", "--resume", result.json["session"]).code == 2
    (world.root / "go").touch()
    wait_until(lambda: world.cli("status", result.json["task"], "--json").json["state"] == "applied")


async def test_the_same_key_makes_one_task(world):
    async with world.client() as client:
        command = api.CreateTask("key", str(world.repo), "Go", ("true",))
        first, second = await asyncio.gather(client.call(command), client.call(command))
        assert [task.id for task in await client.call(api.ListTasks())] == [first.id] == [second.id]


def test_a_check_with_a_secret_runs_as_given_and_is_asked_for_again_after_a_restart(world):
    world.play(GREEN)
    result = run(world, check="SECRET_KEY=only-for-tests; test ${#SECRET_KEY} = 14")
    assert (result.code, world.cli("verify", result.json["task"]).code) == (0, 0)
    world.cli("stop")
    again = world.cli("verify", result.json["task"])
    assert (again.code, "must be given again" in again.err) == (2, True)


async def test_a_session_is_verified_and_landed_again_and_again(world):
    async with live(world, worktree=True) as session:
        for name in ("a.txt", "b.txt"):
            world.play(s.edit(name, "x\n"))
            await session.turn(f"Add {name}", policy=Policy("edit"))
            assert [file.path for file in (await session.call(api.GetChanges(session.id))).files] == [name]
            task = await session.call(api.Verify(session.id, (f"test -e {name}",)))
            assert (await session.call(api.GetTask(task.id, wait=True))).verdict == "passed"
            await session.call(api.Apply(session.id))
    assert world.git("log", "--name-only", "--format=%s", "-2").split() == [
        "Add",
        "b.txt",
        "b.txt",
        "Add",
        "a.txt",
        "a.txt",
    ]


async def test_a_later_turn_makes_the_verdict_stale_unasked(world):
    world.play(GREEN)
    task = run(world).json
    world.play(s.edit("more.txt", "x"))
    async with live(world, task["session"]) as session:
        await session.turn(policy=Policy("edit"))
        [event] = await session.until(lambda: [event for event in session.events if isinstance(event, TaskChanged)])
        assert (event.task.stale, event.task.verdict) == (True, "unverified")


def test_a_session_in_place_is_verified_without_touching_the_index(world):
    world.play(GREEN, s.edit("new.txt", "x"))
    session = world.cli("exec", "Go", "--allow", "edit", "--json").json["session"]
    index = (world.repo / ".git/index").read_bytes()
    assert world.cli("verify", session, "--verify", f"{CHECK} new.txt").code == 0
    assert (world.cli("apply", session).code, (world.repo / ".git/index").read_bytes()) == (6, index)


def test_an_interrupt_while_the_worktree_is_made_cancels_the_task_even_if_the_command_leaves(world):
    waiting, go = world.root / "waiting", world.root / "go"
    base = world.commit({".gitattributes": "colour.txt filter=slow\n"})
    world.git("config", "filter.slow.smudge", f"touch {waiting}; until test -e {go}; do sleep 0.05; done; cat")
    world.play(GREEN)
    running = world.start("run", "Go", "--verify", CHECK, "--apply")
    wait_until(waiting.exists)
    running.send_signal(signal.SIGINT)
    assert running.stderr.readline() == "Stopping…\n".encode()
    world.cli("status")
    running.send_signal(signal.SIGINT)
    assert world.finish(running).code == 130
    go.touch()
    wait_until(lambda: [task["state"] for task in world.cli("status", "--json").json["tasks"]] == ["cancelled"])
    assert world.git("rev-parse", "main") == base


async def test_a_cancel_after_the_checks_still_stops_the_landing(world):
    world.manner({"stubborn": True})
    world.play(GREEN)
    async with live(world) as watcher:
        task = await watcher.call(api.CreateTask("key", str(world.repo), "Go", (CHECK,), apply=True))
        await watcher.until(lambda: [e for e in watcher.events if isinstance(e, TaskChanged) and e.task.verification])
        await watcher.call(api.Cancel(task.id))
        assert (await watcher.call(api.GetTask(task.id, wait=True))).state == "cancelled"
    assert world.git("rev-list", "--count", "main") == "1"


def test_work_that_ran_out_of_time_can_still_be_checked(world):
    world.play(s.WAIT_FOR_CANCEL)
    task = run(world, "--timeout", "0.5", check="sleep 1").json
    Path(task["folder"], "colour.txt").write_text("green")
    assert world.cli("verify", task["task"]).code == 0


def test_a_secret_that_equals_a_state_a_hash_or_a_folder_breaks_nothing(world):
    world.env |= {"AUTH_STATUS": "verified", "CACHE_KEY": world.git("rev-parse", "HEAD"), "DB_PASSWORD": "worktrees"}
    world.play(GREEN)
    task = world.cli("run", "Go", "--json").json["task"]
    world.cli("stop")
    assert outcome(world.cli("status", task, "--json")) == (0, "finished", "unverified")
    assert world.cli("apply", world.cli("verify", task, "--verify", CHECK, "--json").json["task"]).code == 0


def test_a_denial_is_shown_beside_a_pass(world):
    world.play(GREEN, s.ask(s.command("make docs")))
    result = world.cli("run", "Go", "--verify", CHECK, "--allow", "edit")
    assert (result.code, "Denied to the agent: make docs\nVerdict: passed" in result.out) == (0, True)


def test_detach_prints_the_id_alone_and_a_landed_task_needs_no_new_verdict(world):
    world.play(GREEN)
    [id] = world.cli("run", "Go", "--verify", CHECK, "--detach", "--apply").out.split()
    wait_until(lambda: world.cli("status", id, "--json").json["state"] == "applied")
    again = world.cli("verify", id, "--json")
    assert (again.code, again.json["task"], world.show(id)["task"]) == (0, id, id)
    assert outcome(world.cli("verify", id, "--verify", "false", "--json")) == (5, "finished", "unverified")


def test_the_agent_in_a_worktree_imports_the_worktrees_code(world):
    world.commit({"pyproject.toml": "", "src/shop.py": ""})
    folder = world.cli("exec", "Go", "--worktree", "--json").json["folder"]
    assert world.received("env")[0]["env"]["PYTHONPATH"] == f"{folder}/src"


async def test_a_browser_checks_with_the_environment_that_the_session_began_with(world):
    world.configure('[checks]\nenv = ["VENV"]')
    world.daemon()
    world.play(GREEN)
    task = world.cli("run", "Go", "--verify", "test $VENV", "--json", env={"VENV": "on"}).json["task"]
    world.cli("exec", "From a shell without it")
    async with world.client() as browser:
        await browser.call(api.Hello(browser.server.version))
        await browser.call(api.Verify(task))
        assert (await browser.call(api.GetTask(task, wait=True))).verdict == "passed"


async def test_a_refused_task_adds_no_project(world):
    assert run(world, "--repo", world.home).code == 2
    async with world.client() as client:
        assert await client.call(api.ListProjects()) == ()
