import pytest

from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import Message
from tests.support.commands import api
from tests.support.live import live
from tests.support.steps import WAIT_FOR_CANCEL, answer, crash, say, wait_for_file

SECRET = "ghp_" + "a1B2" * 9


def sent(world):
    return [blocks[0]["text"] for blocks in world.prompts()]


async def busy(session, world, *steps):
    world.play(say("Working."), *steps)
    await session.send("First")
    await session.until(lambda: sent(world))


async def queued(session):
    return (await session.controls()).queue


async def test_an_interruption_goes_first_and_the_queue_follows_in_order_between_turns(world):
    async with live(world) as session:
        await busy(session, world, WAIT_FOR_CANCEL)
        assert [await session.send(text, if_busy="queue") for text in "AB"] == [None, None]
        assert sent(world) == ["First"]
        await session.send("C", if_busy="interrupt")
        ends = await session.turns_ended(4)
        assert [end.outcome for end in ends] == ["cancelled", "completed", "completed", "completed"]
        order = [entry.text if isinstance(entry, Message) else "|" for entry in session.entries.values()]
        assert order == ["First", "Working.", "|", "C", "C", "|", "A", "A", "|", "B", "B", "|"]
        assert (sent(world), (await queued(session)).prompts) == (["First", "C", "A", "B"], ())


async def test_queued_prompts_can_be_edited_moved_and_removed_until_they_are_sent(world):
    async with live(world) as session:
        await busy(session, world, wait_for_file(world.root / "go"))
        for text in "ABC":
            await session.send(text, if_busy="queue")
        a, b, c = (prompt.id for prompt in (await queued(session)).prompts)
        await session.call(api.EditQueued(session.id, a, "A, improved"))
        await session.call(api.MoveQueued(session.id, c, 0))
        await session.call(api.RemoveQueued(session.id, b))
        with pytest.raises(DeckError, match="empty"):
            await session.call(api.EditQueued(session.id, c, " "))
        with pytest.raises(DeckError, match="still in a turn"):
            await session.send("Not queued")
        (world.root / "go").touch()
        await session.turns_ended(3)
        with pytest.raises(DeckError, match="no longer in the queue"):
            await session.call(api.EditQueued(session.id, a, "Too late"))
    assert sent(world) == ["First", "C", "A, improved"]


@pytest.mark.parametrize("ending", ["stop", "crash"])
async def test_a_turn_that_does_not_finish_holds_the_queue(world, ending):
    async with live(world) as session:
        steps = [WAIT_FOR_CANCEL] if ending == "stop" else [wait_for_file(world.root / "go"), crash(1)]
        await busy(session, world, *steps)
        await session.send("A", if_busy="queue")
        await session.call(api.Cancel(session.id)) if ending == "stop" else (world.root / "go").touch()
        await session.turns_ended(1)
        await session.turn("Something else", if_busy="queue")
        queue = await queued(session)
        reason = {"stop": "You stopped the agent.", "crash": "The last turn did not finish."}[ending]
        assert ([prompt.text for prompt in queue.prompts], queue.held) == (["A"], reason)
        await session.call(api.HoldQueue(session.id, held=False))
        await session.turns_ended(3)
    assert sent(world) == ["First", "Something else", "A"]


async def test_the_queue_survives_a_crash_and_a_secret_in_it_is_neither_stored_nor_sent_masked(world):
    async with live(world) as session:
        await busy(session, world, WAIT_FOR_CANCEL)
        for text in (f"Use {SECRET} now", f"Use {SECRET} later", "B"):
            await session.send(text, if_busy="queue")
        world.play(WAIT_FOR_CANCEL)
        await session.call(api.SendQueued(session.id, (await queued(session)).prompts[0].id, "interrupt"))
        await session.until(lambda: len(sent(world)) == 2)
        world.kill_daemon()
    assert not any(SECRET.encode() in file.read_bytes() for file in world.data.root.glob("splashdeck.db*"))
    async with live(world, session.id) as session:
        assert (await queued(session)).held == "Splashdeck was restarted."
        await session.call(api.HoldQueue(session.id, held=False))
        queue = await queued(session)
        assert "held a secret" in queue.held
        with pytest.raises(DeckError, match="stands for a secret"):
            await session.call(api.EditQueued(session.id, queue.prompts[0].id, f"{queue.prompts[0].text}!"))
        await session.call(api.EditQueued(session.id, queue.prompts[0].id, "A"))
        await session.call(api.HoldQueue(session.id, held=False))
        await session.turns_ended(4)
        assert await session.call(api.ListPrompts(session.id)) == ("B", "A", "First")
    assert sent(world) == ["First", f"Use {SECRET} now", "A", "B"]


async def test_steering_joins_the_turn_and_falls_back_to_the_head_of_the_queue(world):
    world.manner({"steering": True})
    async with live(world) as session:
        await busy(session, world, wait_for_file(world.root / "go"), say("Noted."))
        await session.send("A", if_busy="queue")
        assert await session.send("Use tabs", if_busy="steer")
        world.manner({"_session/steering": [answer(outcome="promptRequired")]})
        assert [await session.send(text, if_busy="steer") for text in ("Too late", "Later")] == [None, None]
        (world.root / "go").touch()
        await session.turns_ended(4)
        said = [(message.text, message.origin) for message in session.of(Message)][:4]
    assert said == [("First", "turn"), ("Working.", "turn"), ("Use tabs", "steer"), ("Noted.", "turn")]
    assert sent(world) == ["First", "Too late", "Later", "A"]


async def test_an_agent_that_cannot_be_steered_is_never_sent_a_prompt_in_its_turn(world):
    async with live(world) as session:
        await busy(session, world, WAIT_FOR_CANCEL)
        with pytest.raises(DeckError, match="cannot be steered"):
            await session.send("Use tabs", if_busy="steer")
    assert world.methods() == ["initialize", "session/new", "session/prompt"]
