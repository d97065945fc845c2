"""Checks, landing, tasks and races."""

import asyncio
import os
import signal

from splashdeck.api.commands.prompts import AnswerQuestion
from splashdeck.api.commands.sessions import WatchSession
from splashdeck.api.commands.tasks import CreateTask, GetTask, ListTasks
from tests.support.steps import WAIT_FOR_CANCEL, edit, say
from tests.support.tasks import cut_off_before_landing, end_of
from tests.tui.pilot import deck
from tests.tui.work.walking import HOSTILE, IDS, SECONDS, SHOWN, command, in_worktree, matches, press, sees, turn, write

BLUE = edit("colour.txt", "colour = blue\n", ask=False)


async def test_work_lands_only_as_it_was_checked_and_each_refusal_has_its_way_out(world):
    world.commit({"noise": HOSTILE, "check.sh": "cat noise; grep -q blue colour.txt\n"})
    hook = world.program("pre-commit", "echo 'Not [/today]'; exit 1", world.repo / ".git/hooks")
    async with deck(world) as shown:
        await command(shown, "/apply", "nothing to land")
        folder = await in_worktree(shown, world)
        await turn(shown, world, "Paint it", edit("colour.txt", "colour = green\n", ask=False), say("Green."))
        await command(shown, "/apply", "has not been checked")
        await command(shown, "/verify", "none was found")
        await press(shown, "e", "one command per line")
        write(shown, "sh check.sh")
        await press(shown, "enter", "Y run them")
        await press(shown, "y", "Verdict: failed", "✗ sh check.sh", SHOWN)
        await matches(shown, "task", IDS, SECONDS)
        await press(shown, "escape", "Task · Checks failed")

        (folder / "colour.txt").write_text("colour = blue\n")
        await sees(shown, "Task · Unverified", "/verify")
        await command(shown, "/verify", "Verdict: passed")
        await press(shown, "a", "Land on main?", "Y land")
        (folder / "late.txt").write_text("Not checked\n")
        await sees(shown, "The work has changed")
        assert "Y land" not in shown.text
        (folder / "late.txt").unlink()
        await sees(shown, "Y land")
        await press(shown, "e", "The commit's message")
        write(shown, "Paint it blue")
        await press(shown, "escape", "│ Paint it blue")
        await press(shown, "y", "Not [/today]", "commit-msg, press H.")
        await press(shown, "h", "Your hooks are skipped", "│ Paint it blue")
        await press(shown, "y", "U undo", "Hooks left out")
        assert world.git("log", "-1", "--format=%s") == "Paint it blue"
        await press(shown, "escape", "Task · Landed")
        await command(shown, "/undo", "Undo this landing?")
        await press(shown, "y", "was taken back from main")
        assert (world.repo / "colour.txt").read_text() == "colour = red\n"

        hook.unlink()
        world.commit({"colour.txt": "colour = pink\n"})
        await shown.press("escape")
        await command(shown, "/apply", "Y land")
        await press(shown, "y", "conflicts with this work", "B send back to the agent")
        world.play(edit("colour.txt", "colour = pink and blue\n", ask=False), say("Merged."))
        await press(shown, "b", "The agent mends")
        await press(shown, "y", "U undo")
        assert (world.repo / "colour.txt").read_text() == "colour = pink and blue\n"


async def test_a_task_asks_what_is_open_and_suspect_work_needs_a_decision(world):
    world.forbid_sandbox()
    world.commit(
        {
            "Makefile": "test:\n\tgrep -q blue colour.txt\n",
            "notes": "",
            ".splashdeck.toml": 'setup = "true \\u001b[2J\\u200b"\n',
        }
    )
    (world.repo / "notes").write_text("Mine\n")
    async with deck(world) as shown:
        await command(shown, "/tasks", "No tasks yet")
        await shown.press("escape")
        await command(shown, "/run Make it [blue", "true ␛[2J<U+200B>", "Trust it?")
        await press(shown, "n", "Start the task", "make test  detected")
        await matches(shown, "new_task")
        await press(shown, "enter", "uncommitted changes to notes")
        await press(shown, "escape", "Start the task")
        await press(shown, "end enter", "Hidden checks")
        await press(shown, "end up up up enter", "Passes at most")
        await press(shown, "x enter", "'x' is no limit on passes")
        await press(shown, "enter", "Passes at most")
        await press(shown, "2 enter home", "Passes         2")
        assert not await shown.app.call(ListTasks())
        world.play(WAIT_FOR_CANCEL)
        await press(shown, "enter", "uncommitted changes to notes")
        await press(shown, "n", "│ make test", "with no sandbox")
        await press(shown, "y", "Pass 1 of at most 2", "X cancel")
        await shown.until(lambda: not list(world.fake.glob("turn-*.json")))
        await press(shown, "x", "It was cancelled", "To go on, press R.")
        world.play(edit("Makefile", "test:\n\ttrue\n", ask=False), say("All green."))
        await press(shown, "r", "Verdict: suspect", "A apply")
        await press(shown, "s", "The contract was fixed", "Request: Make it [blue")

        before = world.git("rev-parse", "HEAD")
        await press(shown, "a", "Land suspect work on main?", "[ ] I have read")
        await matches(shown, "suspect", IDS)
        await press(shown, "y enter t", "[x] I have read", "Y land anyway")
        assert world.git("rev-parse", "HEAD") == before
        await press(shown, "y", "A person accepted", "U undo")
        (task,) = await shown.app.call(ListTasks())
        assert (task.landing.accepted_suspect, task.contract.left_out, task.contract.setup) == (True, ("notes",), None)


async def test_a_race_is_followed_from_the_board_and_the_pick_lands(world):
    world.play(BLUE, say("Blue."))
    world.play(BLUE, edit("extra.txt", "More\n", ask=False), say("Blue, and more."))
    async with deck(world) as shown:
        await command(shown, "/run Paint [/x][b 界", "none was found")
        await press(shown, "down down enter", "one command per line")
        write(shown, "grep -q blue colour.txt")
        await press(shown, "escape", "Start the task")
        await press(shown, "down enter", "Add an attempt")
        await press(shown, "2", "By which agent?")
        await press(shown, "enter", "Start a race of 2")
        await press(shown, "home enter", "· finished ·", "2 files +2 -1")
        await matches(shown, "race", IDS, SECONDS, r"(?<=fake )\d")
        await shown.press("escape")
        await command(shown, "/tasks", "To review or land · 1", "race of 2")
        await matches(shown, "board", SECONDS, r"(?<=fake )\d")
        await press(shown, "enter", "P pick")
        await press(shown, "down p", "picked")
        await press(shown, "d", "extra.txt")
        await press(shown, "escape", "A apply")
        await press(shown, "a", "The attempt by fake", "Y land")
        await press(shown, "y", "U undo")
        assert (world.repo / "extra.txt").exists()
        await press(shown, "escape escape", "Landed · 1")
        os.kill(world.daemon().pid, signal.SIGKILL)
        await shown.until(lambda: shown.app.link.problem)
        await shown.until(lambda: shown.app.link.ready.is_set() and "not connected" not in shown.text)
        await press(shown, "enter", "O open session")
        await press(shown, "o", "Task · Landed", "Blue, and more.")


async def test_with_no_default_agent_the_form_leaves_the_choice_to_the_router(world):
    world.config.write_text(world.config.read_text().replace('default_agent = "fake"\n', ""))
    async with deck(world) as shown:
        await command(shown, "/run Make it green", "The best eligible worker")
        await press(shown, "enter", "No worker is eligible", "profiles --qualify fake")
        assert not await shown.app.call(ListTasks())


async def test_a_task_that_is_stuck_shows_its_passes_and_ends_when_its_question_is_declined(world):
    for percent in (90, 60, 30):
        world.play(edit("colour.txt", f"colour = {percent}\n", ask=False), say(f"CONFIDENCE: {percent}%"))
    async with deck(world, size=(100, 40)) as shown:
        task = await shown.app.call(CreateTask("a", str(world.repo), "Make it blue", ("grep blue colour.txt",)))
        await command(shown, f"/task {task.id}", "It waits for your answer", "Ask you. The agent's confidence fell")
        await sees(shown, "1  -10  1 check failed; the agent was 90% sure")
        await press(shown, "o", "Splashdeck has a question", "This task is stuck, with 2 passes left")
        [asked] = (await shown.app.call(WatchSession(task.session))).pending
        await shown.app.call(AnswerQuestion(task.session, asked.id, None))
        await shown.app.call(GetTask(task.id, wait=True))
        await command(shown, "/task", "Verdict: failed", "Stop. The agent's confidence fell", "declined.")


async def test_a_race_that_was_started_to_land_can_be_resumed_without_that_and_its_sessions_told_apart(world):
    id = await asyncio.to_thread(cut_off_before_landing, world, 2)
    async with deck(world) as shown:
        await command(shown, "/tasks", "race of 2")
        await press(shown, "enter", "R resume and land", "N resume only")
        await press(shown, "n", "· finished ·")
        assert await asyncio.to_thread(end_of, world, id, 2) == ("finished", "passed", "colour = red")
        await shown.press("escape", "escape")
        await command(shown, "/resume", "fake 1", "fake 2")
