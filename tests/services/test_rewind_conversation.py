import json
import shutil

import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Span
from tests.support import steps as s
from tests.support.commands import api
from tests.support.live import live
from tests.support.rewinding import go, preview, turn
from tests.support.tasks import CHECK
from tests.support.traces import WORD, traces

GREEN = s.edit("colour.txt", "colour = green\n", ask=False)


async def paint(world, session, colour):
    world.play(s.shell(f"echo {colour} > colour.txt"), s.say(f"It is {colour}."))
    return await turn(session, f"Paint it {colour}")


def last_sent(world):
    return json.dumps(world.prompts()[-1], ensure_ascii=False)


async def standing(session):
    points = await session.call(api.ListPoints(session.id))
    return [point.text.split()[-1] for point in points if point.conversation and not point.undo]


async def test_rewinds_stack_and_undoing_one_after_later_turns_loses_nothing(world):
    file = world.repo / "colour.txt"
    async with live(world) as session:
        blue, green = await paint(world, session, "blue"), await paint(world, session, "green")
        world.play(s.shell("echo broken > colour.txt"), s.error(-32603, "It broke."))
        await turn(session, "Paint it black")
        before, entries = await session.session(), dict(session.entries)
        assert (before.state, before.attention.kind) == ("failed", "failed")

        plan = await preview(session, green + 1)
        assert (plan.point.entry, plan.conversation.turns, plan.conversation.remembers) == (green, 2, False)
        first = await go(session, plan)
        assert (first.prompt.text, file.read_text()) == ("Paint it green", "blue\n")
        assert "2 turns set aside. A fresh session of" in first.text
        after = await session.session()
        assert after.set_aside == (Span(green, first.mark - 1),)
        assert (after.state, after.outcome, after.problem, after.attention) == ("idle", "completed", None, None)
        assert (await session.call(api.GetReview(session.id))).response == "It is blue."
        assert "+blue" in (await session.call(api.GetChanges(session.id, scope="turn"))).files[0].patch
        assert "set aside already" in (await preview(session, green)).conversation.problem.message

        await paint(world, session, "pink")
        assert ("It is blue." in last_sent(world), "green" in last_sent(world)) == (True, False)
        await go(session, await preview(session, blue))
        after = await session.session()
        assert (after.opening, after.outcome, after.last_turn, await standing(session)) == (None, None, None, [])
        assert entries.items() <= session.entries.items()
    world.kill_daemon()
    async with live(world, session.id) as session:
        await go(session, await preview(session, undo=True))
        assert (await standing(session), file.read_text()) == (["blue", "pink"], "pink\n")
        plan = await preview(session, undo=True)
        assert plan.conversation.notes[0] == "2 turns come back. 1 turn is set aside, and can still be read."
        undone = await go(session, plan)
        after = await session.session()
        assert (await standing(session), file.read_text()) == (["blue", "green", "black"], "broken\n")
        assert (after.agent_session, after.opening, after.outcome) == (before.agent_session, blue, "failed")
        with pytest.raises(DeckError, match="no rewind to undo"):
            await preview(session, undo=True)
        await go(session, await preview(session, undone.mark, undo=True))
        assert (await standing(session), file.read_text()) == (["blue", "pink"], "pink\n")


async def test_rewinding_only_the_files_tells_the_agent_and_spoils_the_verdict(world):
    async with live(world, worktree=True) as session:
        world.play(GREEN, s.say("Green."))
        entry = await turn(session)
        task = await session.call(api.Verify(session.id, (CHECK,)))
        assert (await session.call(api.GetTask(task.id, wait=True))).verdict == "passed"
        await go(session, await preview(session, entry), conversation=False)
        assert [task.verdict for task in await session.call(api.ListTasks())] == ["unverified"]
        with pytest.raises(DeckError, match="already as they were"):
            await go(session, await preview(session, entry), conversation=False)
        await turn(session)
        assert "put these files back" in last_sent(world)
        assert "colour.txt" in last_sent(world)
        assert ((await session.session()).set_aside, len(world.agent_pids())) == ((), 1)


async def test_a_steering_prompt_goes_back_with_its_turn_and_the_queue_waits(world):
    world.manner({"steering": True})
    shutil.rmtree(world.repo / ".git")
    async with live(world) as session:
        world.play(s.say("Working."), s.WAIT_FOR_CANCEL)
        entry = await session.send("Begin")
        await session.until(world.prompts)
        steer = await session.send("Faster", if_busy="steer")
        await session.send("Afterwards", if_busy="queue")
        assert "still in a turn" in (await preview(session, steer)).conversation.problem.message
        await session.call(api.Cancel(session.id))
        plan = await preview(session, steer)
        assert (plan.point.entry, "steered a turn" in plan.notes[0]) == (entry, True)
        assert "not in a git repository" in plan.files.problem.message
        assert (await go(session, plan)).prompt.text == "Begin"
        queue = (await session.controls()).queue
        assert (len(queue.prompts), bool(queue.held), len(world.prompts())) == (1, True, 1)


async def test_with_history_off_a_rewind_leaves_no_word_and_no_ref(world):
    world.configure("[history]\nenabled = false")
    async with live(world) as session:
        world.play(GREEN, s.say(WORD))
        await go(session, await preview(session, await turn(session, WORD)))
        assert (world.repo / "colour.txt").read_text() == "colour = red\n"
        assert (traces(world), world.git("for-each-ref", "refs/splashdeck")) == ([], "")


async def test_the_command_lists_previews_rewinds_and_undoes(world):
    async with live(world) as session:
        await paint(world, session, "blue")
        green = await paint(world, session, "green")

    def rewind(*arguments):
        return world.cli("sessions", "rewind", session.id, *arguments)

    assert "files and conversation  Paint it green" in rewind().out
    assert "-green\n    +blue" in rewind("--to", "last", "--preview").out
    unasked = rewind("--to", green)
    assert (unasked.code, "add --yes" in unasked.err, "1 turn is set aside" in unasked.out) == (2, True, True)
    done = rewind("--to", green, "--yes", "--json").json
    assert (done["files"], done["conversation"], done["prompt"]["text"]) == (1, True, "Paint it green")
    shown = world.cli("sessions", "show", session.id).out
    assert shown.index("It is blue") < shown.index("Set aside") < shown.index("It is green") < shown.index("Rewound")
    half = rewind("--to", green, "--yes")
    assert (half.code, "For the rest alone, add --files." in half.err) == (2, True)
    assert "Undid the rewind of the files: 1 file put back." in rewind("--undo", "--files", "--yes").out
    assert (world.repo / "colour.txt").read_text() == "green\n"
